package dev.baton.router.answer;

import dev.baton.router.intake.Lane;
import dev.baton.router.prompt.Job;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.ApiRequest;
import java.util.function.Function;

/** All that differs between the APIs: how a body is read, and how its answer is written. */
@FunctionalInterface
public interface Api {
  Api CHAT = (model, body, _) -> completion(model, model.parser().parseChat(body));
  Api COMPLETIONS = (model, body, _) -> completion(model, model.parser().parseCompletion(body));

  /**
   * A body that has been read.
   *
   * @param heapBytes what the format holds of it while the request runs
   */
  record Reading(ApiRequest request, Function<Job, AnswerFormat> format, long heapBytes) {}

  /** Runs in a lane, and may ask for another. */
  Reading read(ServedModel model, byte[] body, Lane lane);

  private static Reading completion(ServedModel model, ApiRequest request) {
    return new Reading(request, job -> new AnswerJson(job, model.name(), model.vocabulary()), 0);
  }
}
