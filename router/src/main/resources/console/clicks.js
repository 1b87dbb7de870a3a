// One gesture is one action. A button can turn into its opposite, or uncover another.

/** Drops the second click of a double click, and what a held key repeats. */
export function ignoreRepeats() {
  /** @type {(event: Event, isRepeat: boolean, within: string) => void} */
  const drop = (event, isRepeat, within) => {
    if (isRepeat && event.target instanceof Element && event.target.closest(within)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", (event) => drop(event, event.detail > 1, "button, dialog"), true);
  addEventListener(
    "keydown",
    (event) => drop(event, event.repeat && event.key === "Enter", "button"),
    true,
  );
}

/**
 * Not `closedby="any"`, by which a double click would open the dialog and close it again.
 *
 * @param {HTMLDialogElement} dialog
 */
export function closeOnClickOutside(dialog) {
  /** @param {MouseEvent} event */
  const isOutside = ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    return target === dialog && (x < left || x > right || y < top || y > bottom);
  };
  // A selection that is dragged out of the dialog ends in a click too.
  let beganOutside = false;
  dialog.addEventListener("mousedown", (event) => (beganOutside = isOutside(event)));
  dialog.addEventListener("click", (event) => beganOutside && isOutside(event) && dialog.close());
}
