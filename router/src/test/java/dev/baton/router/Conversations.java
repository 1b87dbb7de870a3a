package dev.baton.router;

/** One conversation with a thought, a call and its result, which each API's tests spell anew. */
final class Conversations {
  static final String ANSWER =
      """
      <think>
      Hm.
      </think>

      Wait.
      <tool_call>
      {"name": "weather", "arguments": {"city": "Köln"}}
      </tool_call>\
      """;

  private Conversations() {}

  /** The prompt that the chat API makes once the tool has answered. */
  static int[] secondTurn(Rig rig) {
    return rig.promptOf(
        "/v1/chat/completions",
        """
        {'tools':[{'function':{'name':'weather','parameters':{'type':'object'}}}],'messages':[
          {'role':'system','content':'Be brief.'},
          {'role':'user','content':'Hi'},
          {'role':'assistant','reasoning':'Hm.','content':'Wait.','tool_calls':[
            {'id':'c','function':{'name':'weather','arguments':'{\\'city\\':\\'Köln\\'}'}}]},
          {'role':'tool','tool_call_id':'c','content':'Rain'}]}\
        """);
  }
}
