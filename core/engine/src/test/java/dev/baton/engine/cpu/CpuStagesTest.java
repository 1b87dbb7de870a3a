package dev.baton.engine.cpu;

import dev.baton.device.Device;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.StageContract;
import java.util.Collections;
import java.util.List;

class CpuStagesTest extends StageContract {
  @Override
  protected List<Device> openDevices(int stages) {
    return Collections.nCopies(stages, new HostDevice());
  }

  @Override
  protected int promptLength() {
    return 3 * Round.MAX_ROWS + 1;
  }

  @Override
  protected double tolerance() {
    return 0;
  }
}
