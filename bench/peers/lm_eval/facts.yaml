# Twenty model-written questions, asked in each of lm-evaluation-harness's three ways.
# They compare two servers of one model, and say little of the model. docs/clients.md has the commands.
group: facts
task:
  - task: facts_choice
    <<: &facts
      dataset_path: json
      dataset_kwargs: {data_files: {test: bench/peers/lm_eval/facts.jsonl}}
      test_split: test
    output_type: multiple_choice
    doc_to_text: &question "Question: {{question}}\nAnswer:"
    doc_to_choice: choices
    doc_to_target: label
    metric_list: [{metric: acc}, {metric: acc_norm}]
  - task: facts_answer
    <<: *facts
    output_type: generate_until
    doc_to_text: *question
    doc_to_target: "{{choices[label]}}"
    generation_kwargs: {until: ["\n", "."], max_gen_toks: 16, do_sample: false, temperature: 0}
    filter_list: [{name: trim, filter: [{function: remove_whitespace}, {function: take_first}]}]
    metric_list: [{metric: exact_match, ignore_case: true}]
  - task: facts_perplexity
    <<: *facts
    output_type: loglikelihood_rolling
    doc_to_text: ""
    doc_to_target: "{{question}} It is {{choices[label]}}."
    metric_list: [{metric: bits_per_byte}]
