// Appended to a page by html.sh: measures what the browser drew, and tries the controls.
const all = (selector) => [...document.querySelectorAll(selector)];
const width = (element) => element?.getBoundingClientRect().width;
const part = (element) => width(element) / width(element?.parentNode);
const frame = all(".flame button")[1];
const functions = all("h2").find((title) => title.textContent === "Functions")?.nextElementSibling;
const seen = {
	title: document.title === "broken" ? "broken" : "whole",
	scripts: document.scripts.length,
	images: document.images.length,
	background: getComputedStyle(document.body).backgroundColor,
	overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
	patterns: new Set(all(".legend i").map((key) => getComputedStyle(key).backgroundImage)).size,
	backend: part(all(".bar.large .be")[0]),
	before: width(all(".pair .bar")[0]),
	after: width(all(".pair .bar")[1]),
	frame: part(frame),
};

frame?.click();
seen.zoomed = part(frame);
// The second click sorts the smallest first.
functions?.querySelector("th button").click();
functions?.querySelector("th button").click();
seen.sorted = functions?.querySelector("tbody th").textContent;
document.body.append(
	Object.assign(document.createElement("pre"), { id: "seen", textContent: JSON.stringify(seen) }),
);
