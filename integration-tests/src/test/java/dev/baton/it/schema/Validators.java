package dev.baton.it.schema;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.format.EmailFormat;
import com.networknt.schema.format.Format;
import com.networknt.schema.format.IdnEmailFormat;
import com.networknt.schema.keyword.AnnotationKeyword;
import com.networknt.schema.regex.JDKRegularExpressionFactory;
import com.networknt.schema.regex.RegularExpression;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** networknt's validator, under the schema's own draft, with formats asserted and no network. */
final class Validators {
  private static final String BLANKS = "\\s\\p{Zs}\\u2028\\u2029\\ufeff";
  private static final Pattern TOKEN = Pattern.compile("\\\\.|.", Pattern.DOTALL);
  private static final SchemaRegistryConfig CONFIG =
      SchemaRegistryConfig.builder()
          .formatAssertionsEnabled(true)
          .preloadSchema(false)
          .schemaIdValidator((_, _, _, _, _) -> true)
          .regularExpressionFactory(Validators::ecmaScript)
          .build();

  /** By itself it throws on draft 4's {@code id} in a later draft, and logs unknown keywords. */
  private static final List<Dialect> DRAFTS =
      List.of(
              Dialects.getDraft202012(),
              Dialects.getDraft201909(),
              Dialects.getDraft7(),
              Dialects.getDraft6(),
              Dialects.getDraft4())
          .stream()
          .map(draft ->
              Dialect.builder(draft)
                  .keyword(new AnnotationKeyword("id"))
                  .format(new AnyDomain(new EmailFormat()))
                  .format(new AnyDomain(new IdnEmailFormat()))
                  .unknownKeywordFactory((keyword, _) -> new AnnotationKeyword(keyword))
                  .build())
          .toList();

  /** The validator wants a top-level domain from its own list, which the standard does not. */
  private record AnyDomain(Format mailbox) implements Format {
    @Override
    public String getName() {
      return mailbox.getName();
    }

    @Override
    public boolean matches(ExecutionContext context, String address) {
      return mailbox.matches(context, address.replaceFirst("\\.[a-zA-Z]{2,}$", ".org"));
    }
  }

  private Validators() {}

  static Schema of(JsonNode schema) {
    return SchemaRegistry.withDialects(
            DRAFTS,
            registry ->
                registry
                    .schemaLoader(loader -> loader.fetchRemoteResources(false))
                    .schemaRegistryConfig(CONFIG))
        .getSchema(schema);
  }

  /** The standard's patterns are ECMAScript's, whose blanks, dot and classes are not Java's. */
  private static RegularExpression ecmaScript(String pattern) {
    StringBuilder java = new StringBuilder();
    boolean inClass = false;
    for (Matcher tokens = TOKEN.matcher(pattern); tokens.find(); ) {
      String token = tokens.group();
      java.append(
          switch (token) {
            case "\\s" -> inClass ? BLANKS : "[" + BLANKS + "]";
            case "\\S" -> "[^" + BLANKS + "]";
            case "." -> inClass ? token : "[^\\n\\r\\u2028\\u2029]";
            case "[", "&" -> inClass ? "\\" + token : token;
            default -> token;
          });
      inClass = token.equals("[") || (inClass && !token.equals("]"));
    }
    return JDKRegularExpressionFactory.getInstance().getRegularExpression(java.toString());
  }
}
