package dev.baton.router.workers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.routing.PoolKind;
import org.junit.jupiter.api.Test;

class FiguresTest {
  @Test
  void vllmsEnginesAddUp() {
    String metrics =
        """
        # HELP vllm:num_requests_running Number of requests.
        process_start_time_seconds 1.7e+09
        vllm:num_requests_running{engine="0",model_name="a} 9"} 3.0
        vllm:num_requests_running{engine="1",model_name="a} 9"} 4.0 1700000000000
        vllm:num_requests_waiting{engine="0"} 2.0\r
        vllm:num_requests_waiting_by_reason{engine="0",reason="capacity"} 50.0
        vllm:kv_cache_usage_perc{engine="0"} 0.25
        vllm:kv_cache_usage_perc{engine="1"} 0.75
        vllm:cache_config_info{mamba_block_size="None",block_size="16",engine="0",num_gpu_blocks="100"} 1.0
        vllm:cache_config_info{mamba_block_size="None",block_size="16",engine="1",num_gpu_blocks="100"} 1.0
        vllm:prompt_tokens_total{engine="0"} NaN
        vllm:generation_tokens_total 12\
        """;

    assertThat(Figures.read(PoolKind.VLLM, metrics))
        .isEqualTo(new Figures(1_700_000_000, 7, 2, 0.5, 3200, 0, 12, Traffic.NONE));
  }

  @Test
  void sglangsRanksAndPrioritiesCountOnce() {
    String metrics =
        """
        sglang:num_running_reqs{dp_rank="0",priority="",tp_rank="0"} 5.0
        sglang:num_running_reqs{dp_rank="0",priority="1",tp_rank="0"} 2.0
        sglang:num_running_reqs{dp_rank="0",priority="",tp_rank="1"} 5.0
        sglang:num_running_reqs{dp_rank="1",priority="",tp_rank="2"} 1.0
        sglang:num_queue_reqs{tp_rank="0"} 1.0
        sglang:num_decode_transfer_queue_reqs{tp_rank="0"} 2.0
        sglang:token_usage{tp_rank="0"} 0.1
        sglang:max_total_num_tokens{tp_rank="0"} 5000.0
        sglang:max_total_num_tokens{tp_rank="1"} 5000.0
        sglang:kv_transfer_latency_ms_count{tp_rank="0"} 2.0
        sglang:kv_transfer_latency_ms_sum{tp_rank="0"} 500.0
        sglang:kv_transfer_total_mb_sum{tp_rank="0"} 3.0
        """;

    assertThat(Figures.read(PoolKind.SGLANG, metrics))
        .isEqualTo(new Figures(0, 6, 3, 0.1, 5000, 0, 0, new Traffic(2, 0.5, 3 << 20)));
  }
}
