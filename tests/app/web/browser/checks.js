// What a person could not read or reach, as a list of sentences.
(isPhone) => {
  const faults = [];
  const isShown = (part) => part.checkVisibility({ visibilityProperty: true });
  const all = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
  const nameOf = (part) => part.id || part.dataset.spot || part.textContent || part.tagName;

  const scrolls = "#picture, #log, #analysis, #dialog-body, .scroll, html:has(#table[hidden])";
  for (const part of all("html, aside, aside > *, aside button, #picture, #dialog-body")) {
    const isTooTall = part.scrollHeight > part.clientHeight + 1 && !part.matches(scrolls);
    if (isTooTall || part.scrollWidth > part.clientWidth + 1) faults.push(`${nameOf(part)} overflows`);
  }

  const scrolled = document.getElementById("picture").scrollTop;
  for (const spot of all("body:not(:has(dialog[open])) .legal")) {
    spot.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = spot.getBoundingClientRect();
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    if (top !== spot) faults.push(`${spot.dataset.spot} is covered`);
  }
  document.getElementById("picture").scrollTop = scrolled;

  for (const target of isPhone ? all(".legal, button, a, select, input[type=range]") : []) {
    const { width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < 43.5) faults.push(`${nameOf(target)} is ${width} by ${height}`);
  }

  const luminance = (colour) =>
    colour
      .match(/[\d.]+/g)
      .slice(0, 3)
      .map((each) => each / 255)
      .map((each) => (each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4))
      .reduce((sum, each, index) => sum + each * [0.2126, 0.7152, 0.0722][index], 0);
  const isOpaque = (colour) => colour.startsWith("rgb(");

  function backgroundOf(part) {
    const { x, y, width, height } = part.getBoundingClientRect();
    const [across, down] = [x + width / 2, y + height / 2];
    for (let under = part; part instanceof SVGElement && (under = under.previousElementSibling); ) {
      if (!under.matches("rect, circle") || !isOpaque(getComputedStyle(under).fill)) continue;
      const { left, right, top, bottom } = under.getBoundingClientRect();
      const isUnder = left < across && across < right && top < down && down < bottom;
      if (isUnder) return getComputedStyle(under).fill;
    }
    while (!isOpaque(getComputedStyle(part).backgroundColor)) part = part.parentElement;
    return getComputedStyle(part).backgroundColor;
  }

  const hasText = ({ childNodes }) => [...childNodes].some((each) => each.data?.trim());
  for (const part of all("body *:not(:disabled)").filter(hasText)) {
    const style = getComputedStyle(part);
    const isDrawn = part instanceof SVGElement;
    const size = parseFloat(style.fontSize) * (isDrawn ? part.getScreenCTM().d : 1);
    if (isPhone && size < 10) faults.push(`${nameOf(part)} is ${size} pixels high`);
    const colours = [isDrawn ? style.fill : style.color, backgroundOf(part)].map(luminance);
    const contrast = (Math.max(...colours) + 0.05) / (Math.min(...colours) + 0.05);
    if (contrast < 4.5) faults.push(`${nameOf(part)} has a contrast of ${contrast.toFixed(1)}`);
  }
  return faults;
};
