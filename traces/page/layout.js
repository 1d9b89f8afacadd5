// The buffers in each memory of a launch's cores, drawn to scale.

const BUFFER_COLOURS = ['#2f6fe0', '#0f8f83', '#8657d6', '#b4651d', '#4d7c0f', '#64748b', '#0e7490', '#a2468f'];
const BUFFER_ROW_HEIGHT = 27;

/** @param {Interval} bytes */
function byteRange(bytes) {
  return `[${hex(bytes.begin)}, ${hex(bytes.end)})`;
}

/**
 * @param {string} className
 * @param {Interval} bytes
 * @param {number} extent
 */
function byteBox(className, bytes, extent) {
  const box = make('div', className);
  const [left, right] = [bytes.begin, bytes.end].map((at) => clamp(100 * at / extent, 0, 100));
  Object.assign(box.style, {left: `${left}%`, width: `${right - left}%`});
  return box;
}

/** @param {Memory} memory */
function extentOf(memory) {
  return memory.buffers.reduce((end, buffer) => Math.max(end, buffer.end), 0);
}

/**
 * @param {Recording} recording
 * @param {Finding} [finding] whose bytes to mark; its memory comes first
 */
function showLayout(recording, finding) {
  /** @param {Memory} memory */
  const use = (memory) => `${grouped(extentOf(memory))} of ${grouped(memory.bytes)} bytes`;
  const isAlone = recording.memories.length === 1;
  byId('layout-title').textContent = `${isAlone ? recording.memories[0].name : 'Memory'} layout`;
  byId('ub-use').textContent = isAlone ? use(recording.memories[0]) : '';
  const memories = [...recording.memories].sort(
    (a, b) => Number(b.name === finding?.memory) - Number(a.name === finding?.memory));
  byId('layout').replaceChildren(...memories.flatMap((memory) => [
    isAlone ? '' : make('p', 'memory', make('b', '', memory.name), make('span', 'faint', ` ${use(memory)}`)),
    ...layoutOf(memory, finding)]));
}

/**
 * @param {Memory} memory
 * @param {Finding} [finding]
 */
function layoutOf(memory, finding) {
  const buffers = [...memory.buffers].sort((a, b) => a.begin - b.begin);
  const extent = extentOf(memory);
  if (buffers.length === 0) return [`The kernel declares no ${memory.name} buffer.`];

  const contested = finding?.memory === memory.name && finding.bytes.end > finding.bytes.begin && finding.bytes;
  const map = make('div', 'ub');
  // Buffers that share bytes, as pools allow, go on rows of their own.
  /** @type {number[]} */
  const rowEnds = [];
  /** @type {Map<string, string>} */
  const colours = new Map();
  const rows = buffers.map((buffer) => {
    const name = buffer.name || '(unnamed)';
    const queue = name.replace(/#\d+$/, '');
    const colour = colours.get(queue) || BUFFER_COLOURS[colours.size % BUFFER_COLOURS.length];
    colours.set(queue, colour);
    const row = [...rowEnds, 0].findIndex((end) => end <= Math.max(buffer.begin, 0));
    rowEnds[row] = buffer.end;
    const box = byteBox('', buffer, extent);
    box.textContent = box.title = name;
    Object.assign(box.style, {top: `${row * BUFFER_ROW_HEIGHT}px`, background: colour});
    map.append(box);
    const isMarked = contested && contested.begin < buffer.end && buffer.begin < contested.end;
    return tableRow(isMarked ? 'marked' : '', [make('code', '', swatch(colour), name),
      make('code', '', byteRange(buffer)), grouped(buffer.end - buffer.begin),
      buffer.place ? shortPlace(buffer.place) : '']);
  });
  map.style.height = `${rowEnds.length * BUFFER_ROW_HEIGHT - 1}px`;
  if (contested) map.append(byteBox('contested', contested, extent));
  const key = contested ? [swatch('var(--second)'), `the finding's bytes, ${byteRange(contested)}`] : [];
  const scale = make('div', 'scale faint',
    ...[[hex(0)], key, [hex(extent)]].map((parts) => make('span', '', ...parts)));
  return [map, scale, table(['Buffer', 'Range', 'Bytes', 'Declared at'], rows)];
}
