package dev.baton.it.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.grammar.Grammar;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Keywords that exclude or depend leave the model every choice that they should. */
class CombinationsTest {
  private final Random random = new Random(1);

  /** {@code N} stands for a number's schema, and texts are separated by semicolons. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {properties:{a:N,b:N},if:{required:['a']},then:{required:['b']}} | {}; {b:1}; {a:1,b:2} | {a:1}
          {properties:{k:{enum:[1,2]},v:{}},required:['k','v'],if:{properties:{k:{const:1}}},then:{properties:{v:N}},else:{properties:{v:{type:'null'}}}} | {k:1,v:3}; {k:2,v:null} | {k:1,v:null}; {k:2,v:3}
          {properties:{side:N,radius:N},oneOf:[{required:['side']},{required:['radius']}]} | {side:1}; {radius:2} | {}; {side:1,radius:2}
          {properties:{a:N,b:N,c:N},oneOf:[{required:['a','b']},{required:['c']}]} | {a:1,b:1}; {c:1}; {a:1,c:1} | {a:1,b:1,c:1}; {a:1}
          {oneOf:[{properties:{a:N},required:['a']},{properties:{b:N},required:['b']}]} | {a:1}; {b:1} | {a:1,b:1}; {}
          {oneOf:[{properties:{a:N},additionalProperties:false},{properties:{b:N},additionalProperties:false}]} | {a:1}; {b:1} | {}
          {oneOf:[{type:'object',additionalProperties:N},{type:'object',additionalProperties:{type:'null'}}]} | {x:1,y:2}; {x:null} | {}; {x:1,y:null}
          {oneOf:[{required:['a']},{not:{required:['a']}}]} | {a:1}; {} | 1
          {oneOf:[{type:'array',items:N},{type:'array',items:{type:'string'}}]} | [1,2]; ['a'] | []; [1,'a']
          {oneOf:[{type:'integer'},{type:'number',minimum:2}]} | 1; 2.5 | 2; 3.0; 1.5
          {oneOf:[{enum:['linux']},{type:'string'}]} | 'mac'; 'linux2' | 'linux'
          {type:'string',oneOf:[{format:'ipv4'},{format:'ipv6'}]} | '10.0.0.1'; '::1' | 'a'
          {type:'string',not:{pattern:'^x'}} | 'ax'; '' | 'xa'
          {type:'number',not:{enum:[0,1.5]}} | 1; 1.25; -1.5 | 0; 0.0; 1.5
          {type:'integer',not:{multipleOf:3}} | -4; 1 | 0; -9
          {not:{type:['null','object']}} | 1; true; [null] | null; {}
          {type:'array',not:{minItems:1,maxItems:2}} | []; [1,2,3] | [1]; [1,2]
          {properties:{a:N,b:N},not:{required:['a','b']}} | {}; {a:1}; {b:1} | {a:1,b:1}
          {properties:{a:N,b:N},dependentRequired:{b:['a','c']}} | {a:1}; {a:1,b:1,c:1} | {b:1,c:1}; {a:1,b:1}
          {properties:{a:N,b:N},dependencies:{a:{properties:{b:{minimum:5}}}}} | {b:1}; {a:1,b:5} | {a:1,b:1}
          {properties:{id:N},patternProperties:{'^x-':N}} | {id:1,'x-a':2}; {'x-':2} | {'x-a':'b'}; {y:1}
          {properties:{ab:N},patternProperties:{'^a':{minimum:1},'b$':{maximum:2}},additionalProperties:{type:'null'}} | {ab:1,a:3,b:0,axb:2,c:null} | {ab:3}; {axb:0}; {c:1}
          {properties:{a:N,b:N,c:N},minProperties:2,maxProperties:2} | {a:1,c:1}; {b:1,c:1} | {a:1}; {a:1,b:1,c:1}
          {items:N,contains:{const:7}} | [7]; [7,1] | []; [1]
          {items:{enum:[1,2,3,4,5,6,7,8,9,10,11]},uniqueItems:true,maxItems:2} | []; [2,11] | [2,2]; [1,2,3]
          """)
  void theValidAreAdmittedAndTheInvalidNot(String text, String valid, String invalid) {
    JsonNode schema = Schemas.read(text.replaceAll("\\bN\\b", "{type:'number'}"));
    assertThat(admitted(schema)).accepts(valid.split("; ", -1)).rejects(invalid.split("; ", -1));
    assertThat(Schemas.validateAnswers(schema, Speaker.TINY, "x-ab", 8, random)).isPositive();
  }

  @Test
  void manyBranchesAndConditionsDoNotMultiply() {
    String properties =
        "type:'object',properties:{k:{type:'integer'},%s}".formatted(many("p%d:{}"));
    assertThat(
            admitted(
                Schemas.read("{%s,oneOf:[%s]}".formatted(properties, many("{required:['p%d']}")))))
        .accepts("{p0:1}", "{p19:1}")
        .rejects("{p3:1,p9:1}");
    String conditions = many("{if:{properties:{k:{const:%1$d}}},then:{required:['p%1$d']}}");
    assertThat(
            admitted(
                Schemas.read("{%s,required:['k'],allOf:[%s]}".formatted(properties, conditions))))
        .accepts("{k:7,p7:1}", "{k:20}")
        .rejects("{k:7,p8:1}");
  }

  private static String many(String format) {
    return IntStream.range(0, 20).mapToObj(format::formatted).collect(Collectors.joining(","));
  }

  private Predicate<String> admitted(JsonNode schema) {
    Grammar grammar = Schemas.compile(schema);
    return text -> Speaker.TINY.accepts(grammar, Schemas.read(text).toString(), random);
  }
}
