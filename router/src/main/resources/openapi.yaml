# Written by hand, because bodies are parsed by hand. OpenApiTest holds it to the routes and docs/api.md.
openapi: 3.1.0
info:
  title: Baton
  version: "1"
  description: >-
    OpenAI's and Anthropic's APIs with vLLM's extensions, and the operator's routes. A field that is null counts as absent.
    A field that would change the answer and is not listed gets a 400; other unknown fields are ignored.
    Limits on sizes are the router's settings, and a 400 or 413 names them.
    The bodies below are those of Baton's own nodes. For a model in a pool of vLLM's or SGLang's workers,
    requests and answers are that engine's, without any field that belongs to a hand-off.
security: [{apiKey: []}]

paths:
  /v1/chat/completions:
    post:
      operationId: createChatCompletion
      summary: Continue messages, through the model's chat template
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ChatRequest"}}}
      responses:
        "200":
          description: The answer, or with `stream` one chunk in each event and then `[DONE]`
          headers: &servedBy
            x-request-id: {schema: {type: string}}
            x-baton-decode: {description: The decode node, schema: {type: string}}
            x-baton-prefill: {description: The prefill node if there was one, schema: {type: string}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ChatAnswer"}}
            text/event-stream: {schema: {$ref: "#/components/schemas/ChatAnswer"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/completions:
    post:
      operationId: createCompletion
      summary: Continue or score prompts
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CompletionRequest"}}}
      responses:
        "200":
          description: The answer, or with `stream` one chunk in each event and then `[DONE]`
          headers: *servedBy
          content:
            application/json: {schema: {$ref: "#/components/schemas/CompletionAnswer"}}
            text/event-stream: {schema: {$ref: "#/components/schemas/CompletionAnswer"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/responses:
    post:
      operationId: createResponse
      summary: Answer in OpenAI's Responses API
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ResponsesRequest"}}}
      responses:
        "200":
          description: The response, or with `stream` its typed events, as OpenAI describes them
          headers: *servedBy
          content: {application/json: {schema: {type: object}}, text/event-stream: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/responses/input_tokens:
    post:
      operationId: countResponseInput
      summary: Count the tokens of a response's input
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ResponsesRequest"}}}
      responses:
        "200":
          description: The prompt's length
          content: {application/json: {schema: {type: object, properties: {input_tokens: {type: integer}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/responses/{id}:
    get:
      operationId: retrieveResponse
      summary: Read a response that this router has stored
      parameters: [&responseId {name: id, in: path, required: true, schema: {type: string}}]
      responses: {"200": {description: The response}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: deleteResponse
      summary: Forget a stored response
      parameters: [*responseId]
      responses: {"200": {description: It is forgotten}, default: {$ref: "#/components/responses/Error"}}
  /v1/responses/{id}/input_items:
    get:
      operationId: listInputItems
      summary: List a stored response's input
      parameters:
        - *responseId
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
        - {name: order, in: query, schema: {enum: [asc, desc], default: desc}}
        - {name: after, in: query, schema: {type: string}}
      responses: {"200": {description: A page of items}, default: {$ref: "#/components/responses/Error"}}
  /v1/responses/{id}/cancel:
    post:
      operationId: cancelResponse
      summary: Cancel a background response of a vLLM or SGLang worker
      parameters: [*responseId]
      responses: {"200": {description: The response}, default: {$ref: "#/components/responses/Error"}}
  /v1/messages:
    post:
      operationId: createMessage
      summary: Answer in Anthropic's Messages API
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/MessagesRequest"}}}
      responses:
        "200":
          description: The message, or with `stream` its events, as Anthropic describes them
          headers: *servedBy
          content: {application/json: {schema: {type: object}}, text/event-stream: {schema: {type: object}}}
        default: {description: An error in Anthropic's shape}
  /v1/messages/count_tokens:
    post:
      operationId: countMessageTokens
      summary: Count the tokens of a Messages request
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/MessagesRequest"}}}
      responses:
        "200":
          description: The prompt's length
          content: {application/json: {schema: {type: object, properties: {input_tokens: {type: integer}}}}}
        default: {description: An error in Anthropic's shape}
  /v1/models:
    get:
      operationId: listModels
      summary: List the models of all pools
      responses:
        "200":
          description: Each model, and each other name and adapter that its workers list
          content:
            application/json:
              schema:
                type: object
                properties:
                  object: {const: list}
                  data: {type: array, items: {$ref: "#/components/schemas/Model"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/models/{id}:
    get:
      operationId: retrieveModel
      summary: Describe a served model
      parameters: [{name: id, in: path, required: true, description: May hold a slash, schema: {type: string}}]
      responses:
        "200":
          description: The model
          content: {application/json: {schema: {$ref: "#/components/schemas/Model"}}}
        default: {$ref: "#/components/responses/Error"}
  /tokenize:
    post:
      operationId: tokenize
      summary: Turn a prompt or messages into token ids
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{$ref: "#/components/schemas/Conversation"}]
              anyOf: [{required: [prompt]}, {required: [messages]}]
              properties: {model: {type: string}, prompt: {type: string}, add_special_tokens: {type: boolean}}
      responses:
        "200":
          description: The tokens that a completion of the same body starts from
          content:
            application/json:
              schema:
                type: object
                properties:
                  count: {type: integer}
                  max_model_len: {type: [integer, "null"]}
                  tokens: &tokens {$ref: "#/components/schemas/Tokens"}
                  token_strs: {type: "null"}
        default: {$ref: "#/components/responses/Error"}
  /detokenize:
    post:
      operationId: detokenize
      summary: Turn token ids into text
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [tokens], properties: {model: {type: string}, tokens: *tokens}}
      responses:
        "200":
          description: The text, with special tokens by name
          content: {application/json: {schema: {type: object, properties: {prompt: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/embeddings:
    post: &pooling
      summary: Embed, rerank or score on a vLLM or SGLang pool
      description: The body and the answer are the engine's own. A pool of Baton's nodes answers 400.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, properties: {model: {type: string}}}}}
      responses:
        "200":
          description: The worker's answer
          content: {application/json: {schema: {type: [object, array]}}}
        default: {$ref: "#/components/responses/Error"}
  /v2/embed: {post: *pooling}
  /encode: {post: *pooling}
  /v1/rerank: {post: *pooling}
  /v2/rerank: {post: *pooling}
  /rerank: {post: *pooling}
  /v1/score: {post: *pooling}
  /score: {post: *pooling}
  /health:
    get:
      operationId: health
      summary: Whether a request can be served, by any pool
      security: []
      responses:
        "200": {description: It can, content: &object {application/json: {schema: {type: object}}}}
        "503": {$ref: "#/components/responses/Error"}
  /cluster/join:
    post:
      operationId: join
      summary: A node asks to be used. Only nodes call it
      security: []
      parameters: &joining
        - {name: id, in: query, required: true, description: The node's boot, schema: {type: string}}
        - {name: url, in: query, required: true, description: Its address, schema: {type: string}}
        - {name: x-baton-proof, in: header, required: true, description: Made from the cluster token, schema: {type: string}}
      responses:
        "200": {description: The node's pool, content: *object}
        default: {$ref: "#/components/responses/Error"}
  /cluster/leave:
    post:
      operationId: leave
      summary: A node that has joined says that it has drained. Only nodes call it
      security: []
      parameters: *joining
      responses:
        "200": {description: It is no longer listed, content: *object}
        default: {$ref: "#/components/responses/Error"}
  /live:
    get:
      operationId: live
      summary: Whether the router itself responds
      security: []
      responses:
        "200": {description: It does, content: *object}
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      security: []
      responses:
        "200": {description: The text format, content: {text/plain: {schema: {type: string}}}}
  /:
    get:
      operationId: console
      summary: The console's page, which holds no data
      security: []
      responses:
        "200": {description: The page, content: {text/html: {schema: {type: string}}}}
  /console/{name}:
    get:
      operationId: consoleFile
      summary: A script, style sheet or icon of the console
      security: []
      parameters: [{name: name, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: The file}
        "404": {description: The console has no such file}
  /openapi.json:
    get:
      operationId: describe
      summary: This description
      security: []
      responses:
        "200": {description: An OpenAPI document, content: *object}
  /admin/cluster:
    get:
      operationId: cluster
      summary: Pools, nodes and links
      security: &operator [{operatorToken: []}]
      responses:
        "200": {description: "Each node's role, state and blocks, each link's path, and the latest changes of role", content: *object}
        default: {$ref: "#/components/responses/Error"}
  /admin/history:
    get:
      operationId: history
      summary: Each pool's figures for every second of the last ten minutes
      security: *operator
      parameters:
        - {name: after, in: query, description: Only points whose `at` is later, schema: {type: integer, minimum: 0, default: 0}}
      responses:
        "200": {description: Each pool's limits and points, content: *object}
        default: {$ref: "#/components/responses/Error"}
  /admin/requests:
    get:
      operationId: requests
      summary: The timelines of this router's latest requests
      security: *operator
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1024, default: 100}}
        - {name: id, in: query, description: The start of an x-request-id or of an answer's id, schema: {type: string}}
        - {name: pool, in: query, description: Leaves out the requests of other pools, schema: {type: string}}
      responses:
        "200": {description: The latest to arrive come first, content: *object}
        default: {$ref: "#/components/responses/Error"}
  /admin/requests/{id}:
    get:
      operationId: request
      summary: The timeline of the request with this x-request-id, answer's id or key
      security: *operator
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: Its attempts and their phases, content: *object}
        default: {$ref: "#/components/responses/Error"}
  /admin/nodes/{id}/{verb}:
    post:
      operationId: commandNode
      summary: Drain, cordon or uncordon a node
      security: *operator
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - {name: verb, in: path, required: true, schema: {enum: [drain, cordon, uncordon]}}
      responses:
        "200": {description: The node's new state, content: *object}
        default: {$ref: "#/components/responses/Error"}
  /admin/nodes/{id}/role:
    post:
      operationId: setRole
      summary: Set a node's role, or give it back to the cluster
      security: *operator
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [role]
              properties:
                role: {enum: [prefill, decode, auto], description: auto leaves it to the cluster}
      responses:
        "200": {description: The node's new state, content: *object}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    apiKey: {type: http, scheme: bearer, description: Needed if the router was given --api-key}
    operatorToken: {type: http, scheme: bearer, description: "The router's --operator-token or, with none, its --api-key"}
  responses:
    Error:
      description: Any status but 200. A 429 or 503 has `Retry-After`.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [message, type, param, code]
                properties:
                  message: {type: string}
                  type: {type: string}
                  param: {type: [string, "null"]}
                  code: {type: string}
  schemas:
    ResponsesRequest:
      description: As OpenAI describes it, for text. docs/agents.md has the differences.
      type: object
      properties:
        model: {type: string}
        input: {type: [string, array]}
        instructions: {type: string}
        previous_response_id: {type: string}
        max_output_tokens: {type: integer, minimum: 1}
        tools: {type: array}
        stream: {type: boolean}
        store: {type: boolean, default: true}
    MessagesRequest:
      description: As Anthropic describes it, for text. docs/agents.md has the differences.
      type: object
      required: [messages]
      properties:
        model: {type: string}
        messages: {type: array}
        system: {type: [string, array]}
        max_tokens: {type: integer, minimum: 1}
        tools: {type: array}
        stream: {type: boolean}
    Tokens: {type: array, items: {type: integer, minimum: 0}}

    Generation:
      type: object
      properties:
        model: {type: string, description: "Picks the pool, which is the first without it. A name that `/v1/models` lacks gets 404"}
        max_completion_tokens: {type: integer, minimum: 0, description: Wins over `max_tokens`}
        max_tokens: {type: integer, minimum: 0, description: 0 needs `echo`}
        n: {type: integer, minimum: 1, default: 1}
        temperature: {type: number, minimum: 0, maximum: 2, description: "By default the model's own, or else 1"}
        top_p: {type: number, minimum: 0, maximum: 1, description: "By default the model's own, or else 1"}
        top_k: {type: integer, minimum: -1, description: -1 and 0 are off}
        min_p: {type: number, minimum: 0, maximum: 1, description: "By default the model's own, or else 0"}
        presence_penalty: {type: number, minimum: -2, maximum: 2, description: "By default the model's own, or else 0"}
        frequency_penalty: {type: number, minimum: -2, maximum: 2, description: "By default the model's own, or else 0"}
        repetition_penalty: {type: number, minimum: 0.01, maximum: 100, description: "By default the model's own, or else 1"}
        logit_bias:
          type: object
          maxProperties: 1024
          propertyNames: {pattern: "^(0|[1-9][0-9]*)$"}
          additionalProperties: {type: number, minimum: -100, maximum: 100}
        min_tokens: {type: integer, minimum: 0, default: 0}
        cache_salt: {type: string, minLength: 1, maxLength: 1024}
        seed: {type: integer, format: int64, description: -1 is random}
        stop: {type: [string, array], items: {type: string}}
        stop_token_ids: *tokens
        ignore_eos: {type: boolean, default: false}
        stream: {type: boolean, default: false}
        stream_options:
          type: object
          properties:
            include_usage: {type: boolean, default: false}
            continuous_usage_stats: {type: boolean, default: false, description: Needs `include_usage`}
        include_stop_str_in_output: {type: boolean, default: false}
        no_stop_trim: {type: boolean, description: The same as `include_stop_str_in_output`}
        skip_special_tokens: {type: boolean, description: "By default the model's own, or else true"}
        return_token_ids: {type: boolean, default: false}
        prompt_logprobs: {type: integer, minimum: 0, maximum: 20, description: Not in a stream}
        truncate_prompt_tokens: {type: integer, minimum: -1, not: {const: 0}, description: -1 fits the context}
        truncation_side: {enum: [left, right], default: left}
        thinking_token_budget: {type: integer, minimum: -1, description: -1 is no limit}
        thinking_budget: {type: integer, minimum: -1, description: The same as `thinking_token_budget`}
        structured_outputs:
          type: object
          description: Holds one constraint
          properties:
            json: &schema {type: [object, string], description: A JSON schema}
            json_object: {type: boolean}
            regex: {type: string}
            choice: &choice {type: array, minItems: 1, items: {type: string}}
        guided_json: *schema
        json_schema: *schema
        guided_regex: {type: string}
        regex: {type: string}
        guided_choice: *choice
        return_tokens_as_token_ids: {type: boolean, default: false}
        priority: {type: integer, format: int32, default: 0, description: Of those that wait the lowest goes first}
        response_format:
          type: object
          required: [type]
          properties:
            type: {enum: [text, json_object, json_schema]}
            json_schema: {type: object, required: [schema], properties: {schema: {type: object}}}

    CompletionRequest:
      allOf: [{$ref: "#/components/schemas/Generation"}]
      required: [prompt]
      properties:
        prompt:
          anyOf: [{type: string}, *tokens, {type: array, items: {anyOf: [{type: string}, *tokens]}}]
        logprobs: {type: integer, minimum: 0, maximum: 20}
        echo: {type: boolean, default: false}
        add_special_tokens: {type: boolean, default: true}

    Conversation:
      type: object
      properties:
        messages: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Message"}}
        add_generation_prompt: {type: boolean, description: True unless the final message is continued}
        chat_template_kwargs: {type: object}
        continue_final_message: {type: boolean, default: false}
        enable_thinking: {type: boolean}
        reasoning_effort: &effort {enum: [none, minimal, low, medium, high, xhigh, max]}
        reasoning:
          type: object
          properties:
            effort: *effort
            enabled: {type: boolean}
            exclude: {type: boolean, default: false}
            max_tokens: {type: integer, minimum: -1}
        thinking:
          type: [object, boolean]
          properties:
            type: {enum: [enabled, adaptive, disabled]}
            effort: *effort
            budget_tokens: {type: integer, minimum: -1}
        tools: {type: array, items: {$ref: "#/components/schemas/Tool"}}
        tool_choice:
          default: auto
          anyOf:
            - {enum: [none, auto, required]}
            - {$ref: "#/components/schemas/Tool"}
            - {type: object, required: [type], properties: {type: {enum: [none, auto, required]}}}
            - type: object
              required: [type, allowed_tools]
              properties:
                type: {const: allowed_tools}
                allowed_tools:
                  type: object
                  required: [mode, tools]
                  properties:
                    mode: {enum: [auto, required]}
                    tools: {type: array, items: {$ref: "#/components/schemas/Tool"}}

    ChatRequest:
      allOf: [{$ref: "#/components/schemas/Generation"}, {$ref: "#/components/schemas/Conversation"}]
      required: [messages]
      properties:
        logprobs: {type: boolean, default: false}
        top_logprobs: {type: integer, minimum: 0, maximum: 20}
        parallel_tool_calls: {type: boolean, default: true}
        include_reasoning: {type: boolean, default: true}
        add_special_tokens: {type: boolean, default: false}

    Message:
      type: object
      required: [role]
      properties:
        role: {enum: [system, developer, user, assistant, tool]}
        content:
          type: [string, array, "null"]
          items:
            type: [object, string]
            required: [type]
            properties: {type: {enum: [text, input_text, output_text, refusal]}, text: {type: string}, refusal: {type: string}}
        name: {type: string}
        reasoning_content: {type: string}
        reasoning: {type: string, description: Read if there is no `reasoning_content`}
        tool_call_id: {type: string}
        prefix: {type: boolean, description: On the final message it is `continue_final_message`}
        tool_calls: &calls {type: array, items: {$ref: "#/components/schemas/ToolCall"}}

    Tool:
      type: object
      required: [function]
      properties:
        type: {const: function}
        function:
          type: object
          required: [name]
          properties:
            name: {type: string, minLength: 1, maxLength: 256}
            description: {type: string}
            parameters: {type: object, description: A JSON schema}
            strict: {type: boolean, default: false, description: Holds even a free call to `parameters`}

    ToolCall:
      type: object
      properties:
        index: {type: integer, description: In a stream only}
        id: {type: string}
        type: {const: function}
        function:
          type: object
          properties: {name: {type: string}, arguments: {type: string, description: JSON text}}

    Answer:
      type: object
      required: [id, object, created, model, choices]
      properties:
        id: {type: string}
        created: {type: integer}
        model: {type: string, description: The first of the model's served names}
        system_fingerprint:
          type: string
          description: The weights that made it, as `MODEL@REVISION:DIGEST`. Several, with commas, if a rollout gave its choices different ones
        usage:
          type: [object, "null"]
          properties:
            prompt_tokens: {type: integer}
            completion_tokens: {type: integer}
            total_tokens: {type: integer}
            prompt_tokens_details: {type: object, properties: {cached_tokens: {type: integer}}}
            completion_tokens_details: {type: object, properties: {reasoning_tokens: {type: integer}}}

    PromptLogprobs:
      type: array
      description: For each token of the prompt, it and its alternatives by id. The first is null.
      items:
        type: [object, "null"]
        additionalProperties:
          type: object
          properties: {logprob: {type: number}, rank: {type: integer}, decoded_token: {type: string}}

    CompletionAnswer:
      allOf: [{$ref: "#/components/schemas/Answer"}]
      properties:
        object: {const: text_completion}
        choices:
          type: array
          items:
            type: object
            properties:
              index: {type: integer}
              text: {type: string}
              finish_reason: {enum: [stop, length, null]}
              stop_reason: &stopReason {type: string, description: The stop string that ended the choice}
              token_ids: *tokens
              prompt_token_ids: *tokens
              prompt_logprobs: {$ref: "#/components/schemas/PromptLogprobs"}
              logprobs:
                type: [object, "null"]
                properties:
                  tokens: {type: array, items: {type: string}}
                  token_logprobs: {type: array, items: {type: [number, "null"]}}
                  top_logprobs: {type: array, items: {type: [object, "null"], additionalProperties: {type: number}}}
                  text_offset: {type: array, items: {type: integer}}

    ChatAnswer:
      allOf: [{$ref: "#/components/schemas/Answer"}]
      properties:
        object: {enum: [chat.completion, chat.completion.chunk]}
        prompt_token_ids: *tokens
        prompt_logprobs: {$ref: "#/components/schemas/PromptLogprobs"}
        choices:
          type: array
          items:
            type: object
            description: Has `delta` in a stream, and `message` otherwise
            properties:
              index: {type: integer}
              message: {$ref: "#/components/schemas/Said"}
              delta: {$ref: "#/components/schemas/Said"}
              finish_reason: {enum: [stop, length, tool_calls, null]}
              stop_reason: *stopReason
              token_ids: *tokens
              logprobs:
                type: [object, "null"]
                properties:
                  content: {type: array, items: {$ref: "#/components/schemas/Logprob"}}
                  refusal: {type: "null"}

    Said:
      type: object
      properties:
        role: {const: assistant}
        content: {type: [string, "null"]}
        reasoning_content: {type: [string, "null"]}
        reasoning: {type: [string, "null"], description: The same as `reasoning_content`}
        tool_calls: *calls
        refusal: {type: "null"}

    Logprob:
      type: object
      properties:
        token: {type: string}
        logprob: {type: number}
        bytes: {type: array, items: {type: integer}}
        top_logprobs: {type: array, items: {$ref: "#/components/schemas/Logprob"}}

    Model:
      type: object
      properties:
        id: {type: string}
        object: {const: model}
        created: {type: integer}
        owned_by: {type: string}
        max_model_len: {type: [integer, "null"]}
