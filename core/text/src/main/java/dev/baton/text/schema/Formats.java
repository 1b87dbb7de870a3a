package dev.baton.text.schema;

import static java.util.Map.entry;

import dev.baton.protocol.grammar.Grammar;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** For each {@code format}, the plain part of it on which validators agree. */
final class Formats {
  /**
   * @param longest in characters
   * @param counted what a greater {@code maxLength} is lowered to, since each length costs states
   */
  record Format(Term term, int longest, int counted) {
    static Format matching(Term term) {
      return new Format(term, Grammar.UNBOUNDED, MAX_COUNTED);
    }
  }

  private record Source(String pattern, int longest, int counted) {
    Source(String pattern, int longest) {
      this(pattern, longest, MAX_COUNTED);
    }

    Source(String pattern) {
      this(pattern, Grammar.UNBOUNDED);
    }
  }

  static final int MAX_COUNTED = 1024;

  private static final String LEAP_YEAR =
      "(\\d\\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)";
  private static final String DATE =
      "(?!0000)(\\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|"
          + LEAP_YEAR
          + "-02-29)";
  private static final String TIME =
      "([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,9})?(Z|(?!-00:00)[+-](0\\d|1[0-4]):[0-5]\\d)";

  /** RFC 3339 skips no unit between two that it gives. */
  private static final String DURATION =
      "P(#W|(#Y(#M(#D)?)?|#M(#D)?|#D)(@)?|@)"
          .replace("@", "T(#H(#M(#S)?)?|#M(#S)?|#S)")
          .replace("#", "\\d{1,6}");

  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final String IPV4 = OCTET + "(\\." + OCTET + "){3}";
  private static final String IPV6 =
      "(#:){7}#|(#(:#){0,3})?::(#(:#){0,2})?".replace("#", "[0-9a-fA-F]{1,4}");
  private static final String IPV4_INTERFACE = IPV4 + "/(3[0-2]|[12]?\\d)";
  private static final String IPV6_INTERFACE = "(" + IPV6 + ")/(12[0-8]|1[01]\\d|[1-9]?\\d)";

  private static final String LABEL = "[a-zA-Z0-9]+(-[a-zA-Z0-9]+)*";
  private static final String DOMAIN = "(" + LABEL + "\\.)+[a-zA-Z]{2,}";
  private static final Source EMAIL = new Source("[a-zA-Z0-9]+([._+-][a-zA-Z0-9]+)*@" + DOMAIN, 64);
  private static final String URI_TEXT = "([\\w.~!$&'()*+,;=:@/?-]|%[0-9A-F]{2})*";
  private static final String URI_REST = URI_TEXT + "(#" + URI_TEXT + ")?";
  private static final String ABSOLUTE_URI =
      "[a-z][a-z0-9]*://[a-zA-Z0-9]+([.-][a-zA-Z0-9]+)*(:\\d+)?((?=[/?#])"
          + URI_REST
          + ")?"
          + "|(mailto:|urn:|tel:|data:|file:///)[\\w+]"
          + URI_REST;
  private static final Source URI = new Source(ABSOLUTE_URI, Grammar.UNBOUNDED, 256);
  private static final Source URI_REFERENCE =
      new Source(ABSOLUTE_URI + "|(?!//|[^/]*:)" + URI_REST, Grammar.UNBOUNDED, 256);
  private static final Source HOSTNAME = new Source("(" + LABEL + "\\.)*(?=[a-zA-Z])" + LABEL, 63);
  private static final String URI_TEMPLATE =
      "([\\w.~!$&()*+,;=:@/?#-]|\\{[+#./;?&]?\\w+(,\\w+)*\\})*";
  private static final String POINTER = "(/([ !$-.0-}]|~[01])*)*";

  /** Characters, classes and one level of groups, each with its count. */
  private static final String REGEX =
      "(@|\\((\\?:)?@*\\)#)*"
          .replace(
              "@",
              "([|^$]|([\\w !\"%&',./:;<=>~-]|\\\\[dswDSW.*+?()[\\]{}|^$\\\\/]|\\[\\^?(a-z|A-Z|a-f|A-F|[01]-9|[\\w .,:/+]|\\\\[dsw])+-?\\])#)")
          .replace("#", "([?*+]|\\{\\d{1,2},?\\}|\\{\\d,[1-9]\\d\\})?");

  private static final Source ANY = new Source("[^]*");

  private static final Map<String, Source> SOURCES =
      Map.ofEntries(
          entry("date", new Source(DATE)),
          entry("time", new Source(TIME)),
          entry("date-time", new Source(DATE + "T" + TIME)),
          entry("duration", new Source(DURATION)),
          entry("uuid", uuid("[1-8]")),
          entry("uuid1", uuid("1")),
          entry("uuid3", uuid("3")),
          entry("uuid4", uuid("4")),
          entry("uuid5", uuid("5")),
          entry("uuid6", uuid("6")),
          entry("uuid7", uuid("7")),
          entry("uuid8", uuid("8")),
          entry("email", EMAIL),
          entry("idn-email", EMAIL),
          entry("name-email", EMAIL),
          entry("hostname", HOSTNAME),
          entry("idn-hostname", HOSTNAME),
          entry("host-name", HOSTNAME),
          entry("ip-address", new Source(IPV4)),
          entry("uri", URI),
          entry("uri-reference", URI_REFERENCE),
          entry("iri", URI),
          entry("iri-reference", URI_REFERENCE),
          entry("uri-template", new Source(URI_TEMPLATE)),
          entry("json-pointer", new Source(POINTER)),
          entry("relative-json-pointer", new Source("(0|[1-9]\\d{0,5})(#|" + POINTER + ")")),
          entry("regex", new Source(REGEX)),
          entry(
              "color",
              new Source("#[0-9a-fA-F]{6}|black|white|gray|red|green|blue|yellow|orange|purple")),
          entry("url", URI),
          entry("multi-host-uri", URI),
          entry("ipv4", new Source(IPV4)),
          entry("ipv6", new Source(IPV6)),
          entry("ipvanyaddress", new Source(IPV4 + "|" + IPV6)),
          entry("ipv4interface", new Source(IPV4_INTERFACE)),
          entry("ipv6interface", new Source(IPV6_INTERFACE)),
          entry("ipvanyinterface", new Source(IPV4_INTERFACE + "|" + IPV6_INTERFACE)),
          entry("base64", base64("+/")),
          entry("byte", base64("+/")),
          entry("base64url", base64("_-")),
          entry("fraction", new Source("-?\\d{1,19}(/[1-9]\\d{0,18})?")),
          entry("password", ANY),
          entry("binary", ANY),
          entry("path", ANY),
          entry("file-path", ANY),
          entry("directory-path", ANY));

  /**
   * Those that draft 3, Pydantic or Zod defines and that have no source here. A name that nobody
   * defines is an annotation, as the standard says.
   */
  static final Set<String> REFUSED =
      Set.of(
          """
          phone style utc-millisec uuid2 ipv4network ipv6network ipvanynetwork json-string \
          jwt emoji nanoid cuid cuid2 ulid xid ksuid guid cidrv4 cidrv6 e164\
          """
              .split(" ", -1));

  /** What every string of a format has, whichever validator is asked. */
  private static final Map<String, String> MARKS =
      Map.of(
          "date", "^\\d{4}-\\d\\d-\\d\\d$",
          "time", "^\\d\\d:",
          "date-time", "^\\d{4}-\\d\\d-\\d\\d[^]",
          "duration", "^-?P",
          "uuid", "[0-9a-fA-F]{8}",
          "email", "@",
          "uri", ":",
          "ipv4", "^[\\d.]+$",
          "ipv6", ":",
          "hostname", "^[^:/@ ]*$");

  private final Terms terms;
  private final Budget budget;
  private final Map<Source, Format> parsed = new HashMap<>();

  Formats(Terms terms, Budget budget) {
    this.terms = terms;
    this.budget = budget;
  }

  Optional<Format> named(String name) {
    return Optional.ofNullable(SOURCES.get(name))
        .map(source -> parsed.computeIfAbsent(source, this::parse));
  }

  /** All the strings of the format, and more. */
  Term covering(String name) {
    return MARKS.containsKey(name) ? Regex.parse(MARKS.get(name), terms, budget) : terms.all;
  }

  private Format parse(Source source) {
    Term term = source.equals(ANY) ? terms.all : Regex.whole(source.pattern, terms, budget);
    return new Format(term, source.longest, source.counted);
  }

  private static Source base64(String lastDigits) {
    return new Source(
        "(#{4})*(#[AQgw]==|##[AEIMQUYcgkosw048]=)?".replace("#", "[A-Za-z0-9" + lastDigits + "]"));
  }

  private static Source uuid(String version) {
    return new Source(
        "#{8}-#{4}-%s#{3}-[89abAB]#{3}-#{12}".formatted(version).replace("#", "[0-9a-fA-F]"));
  }
}
