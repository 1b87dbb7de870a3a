package dev.baton.it;

import static java.util.stream.Collectors.toMap;

import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A rendered ScaledObject, as the autoscaler reads it. */
record Scaler(JsonNode object) {
  /** By trigger, a query for the Pods that it asks for. The autoscaler takes the largest. */
  Map<String, String> pods() {
    return object
        .requiredAt("/spec/triggers")
        .valueStream()
        .collect(
            toMap(
                trigger -> trigger.required("name").asString(),
                trigger ->
                    "ceil((%s) / %s)"
                        .formatted(
                            trigger.requiredAt("/metadata/query").asString(),
                            trigger.requiredAt("/metadata/threshold").asString())));
  }
}
