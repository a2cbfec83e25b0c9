// Replays the steps that the solver recorded, or that a student's program was seen to make. It does no searching of its own.

/**
 * @typedef {object} Search
 * @property {number} rows
 * @property {number} cols
 * @property {[number, number]} start
 * @property {[number, number][]} moves In the order in which they are tried.
 * @property {boolean} circuit Whether the tour must end a move from its start.
 * @property {boolean} backtracks Otherwise it follows Warnsdorff's rule.
 * @property {number} tried How many moves were made, which may be more than `steps` holds.
 * @property {string} steps A place in `moves` for each move, and `u` for each undo.
 * @property {string} tour The steps of the tour, if one was found.
 * @property {Student} [student] For a student's search, which takes the place of `steps`.
 */
/**
 * @typedef {object} Student
 * @property {[[number, number] | null, number, number][]} moves Each square, or null for going back, with its file and line.
 * @property {{name: string, lines: string[]}[]} files
 * @property {boolean} rowZeroOnTop
 * @property {boolean} rowFirst
 * @property {number} countsFrom
 * @property {{message: string, square: [number, number] | null, place: Place | null} | null} mistake It follows the last move.
 */
/** @typedef {[number, number]} Place A file's place among the files, and a line in it. */
/** @typedef {{x: number, y: number}} Square */
/** @typedef {Square & {number: number, move: number, caller: Call | null}} Call */
/** @typedef {{call: Call, undone: Call | null, moves: number, undos: number, place?: Place | null, isMistake?: boolean}} Frame */
/** @typedef {Square & {state: "shut" | "failed" | "next" | "open", why: string}} Choice */
/** @typedef {{frame: Frame, path: Call[], choices: Choice[], access: (square: Square) => number}} Scene */

/**
 * @param {string} id
 * @returns {HTMLInputElement} Or any other element, for which only the common members are used.
 */
function element(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @type {Search} */
const search = JSON.parse(element("search").textContent ?? "");
const area = search.rows * search.cols;
const { student } = search;
const frames = student ? framesOfStudent(student) : framesOf(search.steps);
const isCut = frames[frames.length - 1].moves < search.tried;
if (isCut && search.tour) {
  const { call } = framesOf(search.tour)[area - 1];
  frames.push({ call, undone: null, moves: search.tried, undos: search.tried - search.tour.length });
}
const last = frames.length - 1;
/** It has a fraction while the replay plays. */
let place = 0;
let timer = 0;

/**
 * Frames share their calls, so that the slider reaches any of them at once.
 * @param {string} steps
 * @returns {Frame[]}
 */
function framesOf(steps) {
  const [x, y] = search.start;
  /** @type {Frame[]} */
  const all = [{ call: { x, y, number: 1, move: -1, caller: null }, undone: null, moves: 0, undos: 0 }];
  for (const step of steps) {
    const { call, moves, undos } = all[all.length - 1];
    if (step === "u") {
      all.push({ call: call.caller ?? call, undone: call, moves, undos: undos + 1 });
    } else {
      const move = Number(step);
      const next = { ...around(call)[move], number: call.number + 1, move, caller: call };
      all.push({ call: next, undone: null, moves: moves + 1, undos });
    }
  }
  return all;
}

/** @type {(student: Student) => Frame[]} */
function framesOfStudent({ moves: steps, mistake }) {
  /** @type {Frame[]} */
  const all = [];
  let call = /** @type {Call | null} */ (null);
  let [moves, undos] = [-1, 0];
  for (const [to, file, line] of steps) {
    /** @type {Call | null} */
    const caller = call;
    if (to) {
      call = { x: to[0], y: to[1], number: (caller?.number ?? 0) + 1, move: -1, caller };
      all.push({ call, undone: null, moves: ++moves, undos, place: [file, line] });
    } else if (caller) {
      call = caller.caller;
      all.push({ call: call ?? caller, undone: caller, moves, undos: ++undos, place: [file, line] });
    }
  }
  if (mistake) all.push({ ...all[all.length - 1], place: mistake.place, isMistake: true });
  return all;
}

/** @type {(square: Square) => Square[]} */
function around({ x, y }) {
  return search.moves.map(([across, up]) => ({ x: x + across, y: y + up }));
}

/** @type {(square: Square) => string} */
function nameOf({ x, y }) {
  const first = student?.countsFrom ?? 0;
  if (student?.rowFirst) return `(row ${y + first}, column ${x + first})`;
  return first ? `(column ${x + first}, row ${y + first})` : `(${x}, ${y})`;
}

/** @type {(square: Square) => boolean} */
function isOnBoard({ x, y }) {
  return x >= 0 && y >= 0 && x < search.cols && y < search.rows;
}

/** @type {(count: number, noun: string) => string} */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @type {(frame: Frame) => Scene} */
function sceneOf(frame) {
  const path = [frame.call];
  while (path[0].caller) path.unshift(path[0].caller);
  const visited = new Set(path.map(nameOf));
  /** @type {(square: Square) => boolean} */
  const isFree = (square) => isOnBoard(square) && !visited.has(nameOf(square));
  /** @type {(square: Square) => number} */
  const access = (square) => around(square).filter(isFree).length;
  /** @type {Choice[]} */
  const choices = around(frame.call).map((square, move) => {
    if (!isFree(square)) return { ...square, state: "shut", why: isOnBoard(square) ? "visited" : "off the board" };
    if (move <= (frame.undone?.move ?? -1)) return { ...square, state: "failed", why: "tried, and it failed" };
    return { ...square, state: "open", why: search.backtracks ? "free" : `free, access ${access(square)}` };
  });
  const open = choices.filter((choice) => choice.state === "open");
  const [next] = search.backtracks ? open : open.sort((one, other) => access(one) - access(other));
  if (next) Object.assign(next, { state: "next", why: `${next.why}: next` });
  return { frame, path, choices, access };
}

/** @type {(scene: Scene) => boolean} */
function isFinished({ path, choices }) {
  return path.length === area && (!search.circuit || choices.map(nameOf).includes(nameOf(path[0])));
}

/** @type {(scene: Scene) => boolean} */
function isDeadEnd(scene) {
  return !isFinished(scene) && scene.choices.every((choice) => choice.state === "shut");
}

/** @type {(scene: Scene) => string} */
function whatHappened({ frame: { call, undone } }) {
  if (undone) return `Undo: ${nameOf(undone)} is free again, and the knight is back on ${nameOf(call)}.`;
  return `The knight ${call.caller ? "moves to" : "starts on"} ${nameOf(call)}, which gets number ${call.number}.`;
}

/** @type {(frame: Frame) => string} */
function whatTheStudentDid({ call, undone, isMistake }) {
  if (isMistake) return student?.mistake?.message ?? "";
  if (undone === call) return `Your search gives up at the start, ${nameOf(call)}.`;
  if (undone) return `Your search gives up at ${nameOf(undone)}, and goes back to ${nameOf(call)}.`;
  return `Your knight ${call.caller ? "moves to" : "starts on"} ${nameOf(call)}.`;
}

/** @type {(scene: Scene) => string} */
function whatFollows(scene) {
  const next = scene.choices.find((choice) => choice.state === "next");
  const unvisited = area - scene.path.length;
  const goal = search.circuit ? "circuit" : "tour";
  if (isFinished(scene)) return `That makes a ${goal}${search.backtracks ? ", so every call returns true" : ""}.`;
  if (next && search.backtracks) return `The first move left to try goes to ${nameOf(next)}.`;
  if (next) return `The smallest access number in reach is ${scene.access(next)}, at ${nameOf(next)}.`;
  const left = unvisited ? `${counted(unvisited, "square")} unvisited` : "no move back to the start";
  const stop = isDeadEnd(scene) ? `A dead end, with ${left}` : "Every move from here has failed";
  if (!search.backtracks) return `${stop}. This rule never undoes a move.`;
  if (scene.path.length > 1) return `${stop}, so this call returns false.`;
  return `${stop}, so the first call returns false: there is no ${goal} from here.`;
}

/** @type {(square: Square) => [number, number]} */
function centreOf({ x, y }) {
  return [x * 100 + 50, (student?.rowZeroOnTop ? y + 1 : search.rows - y) * 100 - 50];
}

/**
 * Shows the line of the student's code that made this step.
 * @type {(frame: Frame, files: Student["files"]) => void}
 */
function showSource({ place, isMistake }, files) {
  const [list, file, number] = [element("lines"), files[place?.[0] ?? 0], place?.[1] ?? 0];
  if (!file) return;
  if (element("file").textContent !== file.name) {
    element("file").textContent = file.name;
    list.replaceChildren(...file.lines.map((text) => Object.assign(document.createElement("li"), { textContent: text || " " })));
  }
  list.querySelector(".running, .wrong")?.removeAttribute("class");
  const line = /** @type {HTMLElement | undefined} */ (list.children[number - 1]);
  if (!line) return;
  line.className = isMistake ? "wrong" : "running";
  list.scrollTop = line.offsetTop - list.clientHeight / 2;
}

/** @returns {string} The board's part of the drawing, with room for squares just off the board. */
function viewBox() {
  const shown = [...(student?.moves.map(([to]) => to) ?? []), student?.mistake?.square];
  const margin = shown.some((square) => square && !isOnBoard({ x: square[0], y: square[1] })) ? 200 : 0;
  return `${-50 - margin} ${-margin} ${search.cols * 100 + 50 + 2 * margin} ${search.rows * 100 + 50 + 2 * margin}`;
}

/** @type {(square: Square, kind: string) => string} */
function tile(square, kind) {
  const [x, y] = centreOf(square);
  return `<rect class="${kind}" x="${x - 50}" y="${y - 50}" width="100" height="100"/>`;
}

/** @type {(square: Square, kind: string, text: string | number) => string} */
function label(square, kind, text) {
  const [x, y] = centreOf(square);
  return `<text class="${kind}" x="${x}" y="${y}">${text}</text>`;
}

/** @type {(choice: Choice) => string} */
function markOf(choice) {
  if (choice.state === "shut") return "";
  if (choice.state === "failed") return label(choice, "failed", "×");
  const [x, y] = centreOf(choice);
  return `<circle class="${choice.state}" cx="${x}" cy="${y}" r="30"/>`;
}

/** @type {(scene: Scene) => string} */
function drawingOf(scene) {
  const { frame, path, choices, access } = scene;
  const { x, y } = frame.call;
  const squares = Array.from({ length: area }, (_, at) => ({ x: at % search.cols, y: Math.floor(at / search.cols) }));
  const visited = new Set(path.map(nameOf));
  const numbered = search.backtracks ? [] : squares.filter((square) => !visited.has(nameOf(square)));
  const first = student?.countsFrom ?? 0;
  const below = student?.rowZeroOnTop ? search.rows - 0.25 : -0.75;
  const wrong = frame.isMistake ? student?.mistake?.square : null;
  return [
    ...squares.map((square) => tile(square, (square.x + square.y) % 2 ? "light" : "dark")),
    ...squares.filter((square) => square.y === 0).map(({ x }) => label({ x, y: below }, "small", x + first)),
    ...squares.filter((square) => square.x === 0).map(({ y }) => label({ x: -0.75, y }, "small", y + first)),
    tile(frame.call, isFinished(scene) ? "finished" : isDeadEnd(scene) ? "stuck" : "knight"),
    wrong ? tile({ x: wrong[0], y: wrong[1] }, "wrong") : "",
    `<polyline class="path" points="${path.map(centreOf).join(" ")}"/>`,
    ...path.slice(0, -1).map((call) => label(call, "number", call.number)),
    ...numbered.map((square) => label(square, "small", access(square))),
    ...(student ? [] : choices.map(markOf)),
    label({ x, y: y - 0.08 }, "piece", "♞"),
    label({ x: x - 0.26, y: y + 0.34 }, "small number", frame.call.number),
  ].join("");
}

/** @type {(scene: Scene) => string} */
function choicesOf({ choices }) {
  const rows = choices.map((choice, move) => {
    const cells = [search.moves[move].join(", "), nameOf(choice), choice.why];
    return `<tr class="${choice.state}"><td>${cells.join("</td><td>")}</td></tr>`;
  });
  return rows.join("");
}

/** @type {(scene: Scene) => string} */
function stackOf({ path }) {
  const calls = path.map((call, at) => {
    const callee = path[at + 1];
    const doing = callee ? `waits on move ${callee.move + 1} of 8` : "is running";
    return `<li><code>solveProblem</code> on ${nameOf(call)} ${doing}</li>`;
  });
  return calls.reverse().join("");
}

/** @type {(wanted: number) => void} */
function show(wanted) {
  place = Math.max(0, Math.min(last, wanted));
  const scene = sceneOf(frames[Math.floor(place)]);
  const { moves, undos } = scene.frame;
  const cut = search.tour ? "The page skips the rest of the search, to its end. " : "The page stops here. ";
  element("slider").valueAsNumber = Math.floor(place);
  element("now").textContent = student
    ? whatTheStudentDid(scene.frame)
    : `${isCut && place === last ? cut : ""}${whatHappened(scene)} ${whatFollows(scene)}`;
  element("now").classList.toggle("wrong", scene.frame.isMistake === true);
  if (student) showSource(scene.frame, student.files);
  element("counts").textContent = `${counted(moves, "move")} made, ${undos.toLocaleString("en")} ${student ? "given up" : "undone"}`;
  element("board").innerHTML = drawingOf(scene);
  element("choices").innerHTML = choicesOf(scene);
  element("stack").innerHTML = stackOf(scene);
}

/** @type {() => void} */
function pause() {
  cancelAnimationFrame(timer);
  timer = 0;
  element("play").textContent = "Play";
  element("now").ariaLive = "polite";
}

/** @type {() => void} */
function play() {
  if (place === last) show(0);
  element("play").textContent = "Pause";
  // The steps are not announced during playback, because a screen reader could not keep up with
  // them.
  element("now").ariaLive = "off";
  let before = performance.now();
  const tick = () => {
    // When a hidden tab is shown again, playback continues from the step at which it was hidden.
    const seconds = Math.min(0.25, (performance.now() - before) / 1000);
    before = performance.now();
    show(place + seconds * Number(element("speed").value));
    if (place === last) pause();
    else timer = requestAnimationFrame(tick);
  };
  timer = requestAnimationFrame(tick);
}

/** @type {(wanted: number) => void} */
function jump(wanted) {
  pause();
  show(Math.floor(wanted));
}

/** @type {() => number} */
function nextDeadEnd() {
  const found = frames.findIndex((frame, at) => at > place && isDeadEnd(sceneOf(frame)));
  return found < 0 ? last : found;
}

element("play").onclick = () => (timer ? pause() : play());
element("back").onclick = () => jump(place - 1);
element("step").onclick = () => jump(place + 1);
element("dead-end").onclick = () => jump(nextDeadEnd());
element("wrong-move").onclick = () => jump(last);
element("slider").oninput = () => jump(element("slider").valueAsNumber);
// After a click with the mouse, Space plays or pauses, and does not press the same button again.
document.onclick = ({ target, detail }) => {
  if (detail > 0 && target instanceof HTMLButtonElement) target.blur();
};
document.onkeydown = (event) => {
  const id = { ArrowLeft: "back", ArrowRight: "step", " ": "play" }[event.key];
  const ownKeys = id === "play" ? "button, select" : "input, select";
  if (!id || event.altKey || event.metaKey || document.activeElement?.matches(ownKeys)) return;
  event.preventDefault();
  element(id).click();
};

element(search.backtracks ? "access" : "calls").hidden = true;
element("slider").max = String(last);
element("board").setAttribute("viewBox", viewBox());
if (student) {
  for (const id of ["eight", "calls"]) element(id).hidden = true;
  element("source").hidden = false;
  element("wrong-move").hidden = !student.mistake;
}
show(student?.mistake ? last : 0);
