const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const loaded = new Promise(resolve => addEventListener("load", resolve));
const body = slide => slide.querySelector(".body");
const title = slide => slide.querySelector("h2").textContent;
const tooTall = slide => body(slide).scrollHeight > body(slide).clientHeight;
const tooWide = slide => body(slide).scrollWidth > body(slide).clientWidth;

// A table that is too long goes on, under its header, on another slide.
function continueTable(slide) {
  if (!slide.matches(".flow") || !slide.querySelector("tbody") || !tooTall(slide)) return;
  const rest = slide.cloneNode(true);
  all("tbody tr, .part > p, .notes > *", rest).forEach(element => element.remove());
  const rows = all("tbody tr", slide);
  if (rows.length < 2 || body(slide).scrollHeight < 1.2 * body(slide).clientHeight) return;
  rest.querySelector("tbody").append(...rows.slice(Math.ceil(rows.length / 2)));
  slide.after(rest);
  [slide, rest].forEach(continueTable);
}

function shrink(slide) {
  for (const math of all(".body .math.block", slide)) {
    const share = math.clientWidth / math.scrollWidth;
    if (share < 1) math.style.fontSize = `${0.97 * share}em`;
  }
  for (let zoom = 0.96; zoom > 0.3 && (tooTall(slide) || tooWide(slide)); zoom -= 0.04) {
    slide.querySelector(".part").style.zoom = zoom;
  }
}

// A part joins the slide before it if they have the same title, and there is room.
// Otherwise it keeps its own slide, unless it is a minor one.
function join(last, slide) {
  const part = slide.querySelector(".part");
  const misleads = last.matches(".point") && part.querySelector("table");
  if (last.matches(".flow") && slide.matches(".flow") && title(last) == title(slide) && !misleads) {
    body(last).append(part);
    if (tooTall(last)) body(slide).append(part);
  }
  if (slide.contains(part) && !slide.matches(".minor")) return slide;
  const heir = title(last) == title(slide) ? last : slide.nextElementSibling;
  heir.querySelector(".notes")[heir == last ? "append" : "prepend"](
    ...slide.querySelector(".notes").childNodes);
  slide.remove();
  return last;
}

// The down key shows a live figure's next moment.
function stepFigure() {
  Reveal.getCurrentSlide().querySelector(".fz-figure")?.figure.send(["Play"]);
}

// The notes hold most of the maths, so a deck opens sooner if they wait until they are needed.
function typesetNotes({ currentSlide }) {
  const notes = all(".mathjax_ignore.notes", currentSlide);
  notes.forEach(aside => aside.classList.remove("mathjax_ignore"));
  MathJax.typeset(notes);
}

async function start() {
  await Promise.all([MathJax.startup.defaultPageReady(), loaded, fuzzyseg.figuresDrawn]);
  for (const image of all(".figure img")) {
    image.parentElement.classList.toggle("tall", image.naturalWidth < 1.45 * image.naturalHeight);
  }
  all("section").forEach(continueTable);
  all("section").forEach(shrink);
  all("section").reduce(join);
  for (const slide of all(".point:has(.part:only-child)")) {
    slide.className = "statement";
    shrink(slide);
  }
  for (const event of ["ready", "slidechanged"]) Reveal.on(event, typesetNotes);
  document.querySelector(".reveal").classList.remove("measuring");
  await Reveal.initialize({
    width: 1280, height: 720, margin: 0.02, center: false, hash: true, transition: "none",
    slideNumber: "c/t", controls: false, scrollActivationWidth: null, plugins: [RevealNotes],
    keyboard: { 38: null, 40: stepFigure },
  });
}

// The speaker's window has none of MathJax's styles, so each formula must be a bare picture.
window.MathJax = {
  svg: { fontCache: "local" },
  options: { enableMenu: false, menuOptions: { settings: { assistiveMml: false } } },
  startup: { pageReady: start },
};
