package dev.baton.bench.plot;

import dev.baton.bench.Figures;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Draws plots side by side, once. It brings its own background, so that it reads on a dark page
 * too.
 */
final class Drawing {
  /** Okabe and Ito's, which the colour-blind can tell apart. Dashes mark each further round. */
  private static final List<String> COLOURS =
      List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000");

  private static final int PLOT_WIDTH = 380;
  private static final int PLOT_HEIGHT = 290;
  private static final int LEFT = 56;
  private static final int RIGHT = 360;
  private static final int TOP = 40;
  private static final int BOTTOM = 240;
  private static final int LEGEND_ROW = 20;
  private static final int NOTE_ROW = 17;

  private final StringBuilder svg = new StringBuilder();
  private final List<Plot> plots;
  private final List<String> names;
  private final int notesHeight;

  Drawing(List<Plot> plots) {
    this.plots = plots;
    notesHeight = NOTE_ROW * plots.stream().mapToInt(plot -> plot.notes().size()).max().orElse(0);
    names =
        plots.stream()
            .flatMap(plot -> plot.lines().stream())
            .map(Plot.Line::name)
            .distinct()
            .toList();
  }

  String svg() {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$s' height='%2$s' viewBox='0 0 %1$s %2$s'"
            + " role='img' font-family='sans-serif' font-size='12' fill='#222'>",
        plots.size() * PLOT_WIDTH, PLOT_HEIGHT + notesHeight + names.size() * LEGEND_ROW + 4);
    add("<title>%s</title>", plots.stream().map(Plot::title).collect(Collectors.joining("; ")));
    add("<rect width='100%%' height='100%%' fill='#fff'/>");
    for (int i = 0; i < plots.size(); i++) {
      add("<g transform='translate(%s)'>", i * PLOT_WIDTH);
      draw(plots.get(i));
      add("</g>");
    }
    for (int i = 0; i < names.size(); i++) {
      int y = PLOT_HEIGHT + notesHeight + i * LEGEND_ROW + 6;
      stroke(names.get(i), Markup.format("%1$s,%3$s %2$s,%3$s", LEFT, LEFT + 24, y));
      text(LEFT + 32, y + 4, "start", names.get(i));
    }
    add("</svg>");
    return svg.toString();
  }

  private void draw(Plot plot) {
    List<Plot.Point> points =
        plot.lines().stream().flatMap(line -> line.points().stream()).toList();
    DoubleStream levels =
        DoubleStream.concat(
            points.stream().mapToDouble(Plot.Point::y),
            Stream.ofNullable(plot.rule()).mapToDouble(Plot.Rule::y));
    Axis across = Axis.linear(points.stream().mapToDouble(Plot.Point::x));
    Axis up = plot.logarithmic() ? Axis.logarithmic(levels) : Axis.linear(levels);
    add("<text x='12' y='22' font-size='13' font-weight='bold'>%s</text>", plot.title());
    for (int i = 0; i < plot.notes().size(); i++) {
      text(12, 22 + (i + 1) * NOTE_ROW, "start", plot.notes().get(i));
    }
    add("<g transform='translate(0 %s)'>", notesHeight);
    text((LEFT + RIGHT) / 2.0, BOTTOM + 36, "middle", plot.across());
    across
        .ticks()
        .forEach(tick -> text(x(across, tick), BOTTOM + 18, "middle", Figures.brief(tick)));
    for (double tick : up.ticks()) {
      add("<path d='M%s %sH%s' stroke='#ddd'/>", LEFT, y(up, tick), RIGHT);
      text(LEFT - 8, y(up, tick) + 4, "end", Figures.brief(tick));
    }
    Plot.Rule rule = plot.rule();
    if (rule != null) {
      double level = y(up, rule.y());
      add("<path d='M%s %sH%s' stroke='#555' stroke-dasharray='4'/>", LEFT, level, RIGHT);
      text(LEFT + 2, level + 13, "start", rule.name());
    }
    plot.lines().forEach(line -> draw(line, across, up));
    add("</g>");
  }

  private void draw(Plot.Line line, Axis across, Axis up) {
    StringJoiner path = new StringJoiner(" ");
    for (Plot.Point point : line.points()) {
      double x = x(across, point.x());
      double y = y(up, point.y());
      path.add(Markup.format("%s,%s", x, y));
      add(
          "<circle cx='%s' cy='%s' r='3' fill='%s'><title>%s: %s at %s</title></circle>",
          x,
          y,
          colour(line.name()),
          line.name(),
          Figures.brief(point.y()),
          Figures.brief(point.x()));
      if (!point.label().isEmpty()) {
        add(
            "<text x='%s' y='%s' font-size='11' fill='%s' stroke='#fff'"
                + " stroke-width='3' paint-order='stroke'>%s</text>",
            x + 3, y - 6, colour(line.name()), point.label());
      }
    }
    stroke(line.name(), path.toString());
  }

  private void stroke(String name, String points) {
    add(
        "<polyline points='%s' fill='none' stroke='%s' stroke-width='2' stroke-dasharray='%s'/>",
        points, colour(name), names.indexOf(name) / COLOURS.size() * 3);
  }

  private String colour(String name) {
    return COLOURS.get(names.indexOf(name) % COLOURS.size());
  }

  private static double x(Axis axis, double value) {
    return LEFT + axis.place(value) * (RIGHT - LEFT);
  }

  private static double y(Axis axis, double value) {
    return BOTTOM - axis.place(value) * (BOTTOM - TOP);
  }

  private void text(double x, double y, String anchor, String text) {
    add("<text x='%s' y='%s' text-anchor='%s'>%s</text>", x, y, anchor, text);
  }

  private void add(String markup, Object... values) {
    svg.append(Markup.format(markup, values)).append('\n');
  }
}
