package dev.baton.transfer.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportListTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          all                    | ^tcp,sysv,xpmem,knem
          ''                     | ^tcp,sysv,xpmem,knem
          tcp                    | posix
          cuda_ipc,cuda_copy,tcp | cuda_ipc,cuda_copy,posix
          'rc, tcp ,cuda'        | rc,cuda,posix
          rc,\\tcp,tcp:aux,      | rc,posix
          sm,self                | cma,self,posix
          ^cuda                  | ^cuda,tcp,sysv,xpmem,knem
          ^posix,sysv            | ^tcp,sysv,xpmem,knem
          ^shm                   | ^cma,tcp,sysv,xpmem,knem
          """)
  void anyListLosesWhatStrangersReachAndKeepsAWayForMessages(String users, String given) {
    assertThat(TransportList.parse(users).closedToStrangers()).hasToString(given);
  }
}
