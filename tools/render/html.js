// Sorting and zooming. The page is complete without them.
"use strict";

const SCALES = { k: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15, E: 1e18 };

function figureIn(cell) {
	const match = /^([-+]?[\d.]+) ?([kMGTPE])?/.exec(cell.textContent);
	return match ? match[1] * (SCALES[match[2]] ?? 1) : -Number.MAX_VALUE;
}

function sortBy(head) {
	const body = head.closest("table").tBodies[0];
	const sign = head.getAttribute("aria-sort") === "descending" ? 1 : -1;
	const rows = Array.from(body.rows, (row) => [figureIn(row.cells[head.cellIndex]), row]);

	for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
	head.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
	body.replaceChildren();
	for (const [, row] of rows.sort((a, b) => sign * (a[0] - b[0]))) body.append(row);
}

for (const head of document.querySelectorAll(".sortable thead th:not(.words)")) {
	const button = document.createElement("button");

	button.append(...head.childNodes);
	button.addEventListener("click", () => sortBy(head));
	head.append(button);
}

for (const flame of document.querySelectorAll(".flame")) {
	let zoomed = null;

	flame.addEventListener("click", (event) => {
		const frame = event.target.closest("button");

		zoomed = frame === zoomed ? null : frame;
		flame.style.setProperty("--from", zoomed?.style.getPropertyValue("--left") ?? 0);
		flame.style.setProperty("--span", zoomed?.style.getPropertyValue("--width") ?? 1);
	});
}
