// Runs in the console's page, as the body of a function. Each check returns the faults it finds.

const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

const name = (element) => `${element.tagName}.${element.className} "${element.textContent}"`;

/** Those of an open dialog, since it dims the rest. */
const visible = (selector) =>
  [...(document.querySelector("dialog[open]") ?? document.body).querySelectorAll(selector)].filter(
    (element) => element.checkVisibility(),
  );

/** WCAG's relative luminance of an element's background, with these colours painted over it. */
function luminance(element, ...colours) {
  for (let at = element; at; at = at.parentElement) {
    colours.unshift(getComputedStyle(at).backgroundColor);
  }
  for (const colour of ["white", ...colours]) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
    .map((byte) => byte / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function below(least, element, colour, behind = element) {
  const pair = [luminance(behind), luminance(behind, colour)];
  const ratio = (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
  return ratio < least ? [`${name(element)} has a contrast of ${ratio.toFixed(2)}`] : [];
}

/** Opacity and filters would change a colour after it is computed. */
const isAltered = (element) => {
  const { opacity, filter } = getComputedStyle(element);
  return opacity !== "1" || filter !== "none";
};

const hasText = ({ childNodes }) =>
  [...childNodes].some((node) => node instanceof Text && node.data.trim());

const checks = {
  /** AA asks 4.5 of text, and 3 of a field's edge and of a chart's marks. */
  contrast: () => [
    ...visible(":not(svg *)").filter(isAltered).map(name),
    ...visible("*")
      .filter(hasText)
      .flatMap((each) => below(4.5, each, getComputedStyle(each).color)),
    ...visible("input, textarea").flatMap((each) => [
      ...below(4.5, each, getComputedStyle(each, "::placeholder").color),
      ...below(3, each, getComputedStyle(each).borderColor, each.parentElement),
    ]),
    ...visible(".track i").flatMap((each) =>
      below(3, each, getComputedStyle(each).backgroundColor, each.parentElement),
    ),
    ...visible(".line").flatMap((each) => below(3, each, getComputedStyle(each).stroke)),
  ],

  /** Of the element that has the focus. */
  ring: () => {
    const element = document.activeElement;
    const { outlineStyle, outlineColor, outlineOffset } = getComputedStyle(element);
    const behind = parseFloat(outlineOffset) > 0 ? element.parentElement : element;
    return outlineStyle === "none"
      ? [`${name(element)} has no ring`]
      : below(3, element, outlineColor, behind);
  },

  /** Nothing lies beside the screen, or needs scrolling sideways. */
  width: () =>
    visible(":not(svg *, .clip *)")
      .filter((each) => {
        const scrolls = getComputedStyle(each).overflowX === "auto";
        return (
          each.getBoundingClientRect().right > document.documentElement.clientWidth ||
          (scrolls && each.scrollWidth > each.clientWidth)
        );
      })
      .map(name),
};

return checks[arguments[0]]();
