package dev.baton.router.api;

import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Lane;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.prompt.Job;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.router.request.Prompt;
import dev.baton.text.schema.SchemaException;
import dev.baton.text.schema.SchemaLimits;
import java.util.List;

/** Turns a body into a job. A schema's cost shows only as it is compiled, and may change the lane. */
record Preparation(BatonPool pool, String requestId, Endpoint endpoint) {
  Job prepare(byte[] body, Lane lane) {
    ApiRequest request = pool.model().parser().parse(endpoint, body);
    if (lane == Lane.SHORT && request.structure().binds()) {
      throw new Lane.Change(Lane.SCHEMA, 0);
    }
    if (request.output().echo()) {
      SpelledIds.requireShort(pool.model(), "prompt", givenIds(request));
    }
    int contextLimit =
        pool.routing()
            .contextLimit()
            .orElseThrow(() -> ApiException.unavailable("no decode node is available"));
    SchemaLimits full = request.schemaLimits();
    if (lane == Lane.COSTLY_SCHEMA) {
      return pool.model().prepare(requestId, request, contextLimit);
    }
    try {
      return pool.model().prepare(requestId, request.within(full.trial()), contextLimit);
    } catch (SchemaException _) {
      throw new Lane.Change(Lane.COSTLY_SCHEMA, full.heapBytes());
    }
  }

  private static List<int[]> givenIds(ApiRequest request) {
    return request.inputs().stream()
        .map(input -> input.prompt() instanceof Prompt.Tokens(int[] ids) ? ids : new int[0])
        .toList();
  }
}
