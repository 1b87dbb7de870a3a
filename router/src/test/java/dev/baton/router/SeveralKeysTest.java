package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class SeveralKeysTest {
  @RegisterExtension static final Rig rig = Rig.strict();

  @Test
  void eachKeyIsAcceptedAndSeesOnlyItsOwnResponses() {
    rig.script(Scripts.says(rig.eos));
    String stored =
        "/v1/responses/"
            + rig.post("/v1/responses", "{'input':'Hi'}").json().get("id").stringValue();

    assertThat(status(rig.keyless("/v1/models").header("x-api-key", Rig.SECOND_KEY)))
        .isEqualTo(200);
    assertThat(status(rig.keyless(stored).header("x-api-key", Rig.SECOND_KEY))).isEqualTo(404);
    assertThat(
            status(
                rig.keyless(stored)
                    .header("authorization", "Bearer stale")
                    .header("x-api-key", Rig.KEY)))
        .isEqualTo(200);
  }

  private static int status(HttpRequest.Builder request) {
    return rig.send(request).join().status();
  }
}
