package dev.baton.engine.stage;

import static org.assertj.core.api.Assertions.assertThat;

import org.assertj.core.api.Assertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''       | ''        | [layers 0-7]
          3        | 8         | [layers 0-7]
          0,1      | ''        | [layers 0-3, layers 4-7]
          0,0,1    | ''        | [layers 0-2, layers 3-5, layers 6-7]
          ' 0, 1,' | '7 1'     | [layers 0-6, layer 7]
          """)
  void dividesTheLayers(String devices, String layers, String expected) {
    assertThat(Split.parse(devices, layers).over(8)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cuda:0            | ''      | --devices takes whole numbers with commas between them, and not 'cuda:0'
          0,-1              | ''      | --devices takes whole numbers
          ,                 | ''      | --devices takes whole numbers
          0,1               | 0.5,0.5 | --split takes whole numbers
          0,1               | 8,0     | --split 8,0 leaves a stage without layers
          ''                | 4,4     | --split 4,4 needs --devices
          0,1               | 4       | --split 4 must give one count of layers for each device of --devices 0,1
          0,1               | 4,5     | --split 4,5 adds up to 9 layers, and the model has 8
          0,1,2,3,4,5,6,7,8 | ''      | names 9 stages, and the model has only 8 layers
          0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0 | '' | --devices names 17 stages, and a node has at most 16
          """)
  void namesWhatIsWrong(String devices, String layers, String message) {
    Assertions.assertThatIllegalArgumentException()
        .isThrownBy(() -> Split.parse(devices, layers).over(8))
        .withMessageContaining(message);
  }
}
