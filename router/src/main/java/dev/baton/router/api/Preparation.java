package dev.baton.router.api;

import dev.baton.router.answer.AnswerFormat;
import dev.baton.router.answer.Api;
import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Lane;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.prompt.Job;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Prompt;
import dev.baton.text.schema.SchemaException;
import dev.baton.text.schema.SchemaLimits;
import java.util.List;

/**
 * Turns a body into a job. A schema's cost shows only as it is compiled, and may change the lane.
 */
record Preparation(BatonPool pool, String requestId, Api api) {
  /** A job, and the way to write its answer. */
  record Prepared(Job job, AnswerFormat format, long heapBytes) {}

  Prepared prepare(byte[] body, Lane lane) {
    Api.Reading reading = api.read(pool.model(), body, lane);
    Job job = prepare(reading.request(), lane);
    return new Prepared(job, reading.format().apply(job), job.heapBytes() + reading.heapBytes());
  }

  private Job prepare(ApiRequest request, Lane lane) {
    boolean binds = pool.model().needsGrammar(request);
    if (binds && lane == Lane.SHORT) {
      throw moveOn(request, lane);
    }
    if (request.output().echo()) {
      SpelledIds.requireShort(pool.model(), "prompt", givenIds(request));
    }
    int contextLimit =
        pool.contextLimit()
            .orElseThrow(() ->
                ApiException.unavailable("no decode node is available for " + pool.modelName()));
    try {
      return pool.model()
          .prepare(
              requestId, binds ? request.within(limitsIn(lane, request)) : request, contextLimit);
    } catch (SchemaException _) {
      throw moveOn(request, lane);
    }
  }

  private static Lane.Change moveOn(ApiRequest request, Lane lane) {
    Lane next = lane.forCostlierSchema();
    return new Lane.Change(next, limitsIn(next, request).heapBytes());
  }

  private static SchemaLimits limitsIn(Lane lane, ApiRequest request) {
    return request.schemaLimits().trial(lane.grammarWords());
  }

  private static List<int[]> givenIds(ApiRequest request) {
    return request.inputs().stream()
        .map(input -> input.prompt() instanceof Prompt.Tokens(int[] ids) ? ids : new int[0])
        .toList();
  }
}
