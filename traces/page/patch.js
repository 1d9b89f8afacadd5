// The patch of --fix, with its cost, or why there is none.

/** @param {string} line of a unified diff, with its end */
function diffLine(line) {
  const isHeading = /^(--- "?a\/|\+\+\+ "?b\/|@@)/.test(line);
  const tone = line.startsWith('+') ? 'inserted' : line.startsWith('-') ? 'removed' : '';
  return make('span', isHeading ? 'faint' : tone, line);
}

/** @param {string} text */
async function copyPatch(text) {
  try {
    await navigator.clipboard.writeText(text);
    byId('patch-copy').textContent = 'Copied';
  } catch (refused) {
    getSelection()?.selectAllChildren(byId('patch-text'));
    byId('patch-copy').textContent = 'Selected: press Ctrl+C';
  }
}

/** @param {PageData['patch']} patch */
function showPatch(patch) {
  const text = patch ? patch.text : '';
  byId('patch').hidden = !patch && !data.report.findings.some((finding) => finding.fix);
  byId('patch-title').textContent = text ? 'Verified patch' : 'No patch';
  const account = patch ? patch.account.trim().split('\n') :
    ['The help above is unverified. Run with `--fix` for a patch that has been compiled and rerun.'];
  byId('patch-account').append(...account.map((line) => make('p', '', ...prose(line))));
  for (const part of ['text', 'copy', 'save']) byId(`patch-${part}`).hidden = !text;
  if (!patch || !text) return;

  byId('patch-text').append(...text.split(/(?<=\n)/).map(diffLine));
  const bytes = new Uint8Array(patch.bytes);
  const isUtf8 = new TextEncoder().encode(text).join() === bytes.join();
  byId('patch-hint').textContent =
    isUtf8 ? 'for git apply or patch -p1' : 'the source is not UTF-8, so only the saved file applies';
  byId('patch-copy').hidden = !isUtf8;
  byId('patch-copy').addEventListener('click', () => copyPatch(text));
  byId('patch-save').setAttribute('href', URL.createObjectURL(new Blob([bytes])));
}
