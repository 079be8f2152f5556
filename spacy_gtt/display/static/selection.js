// The browser's selection, as offsets in a document's text.
// As in words.py, every character of a script without spaces counts as a word.
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;
const isLetter = (character = "") => /[\p{L}\p{M}\p{N}]/u.test(character) && !UNSPACED.test(character);

// Returns the selected offsets as they are, or null if the selection lies elsewhere.
function selectedOffsets(item) {
  const { text } = views.get(item);
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  if (!range?.intersectsNode(text)) return null;
  const offsetOf = (node, offset, outside) => {
    if (!text.contains(node)) return outside;
    const before = new Range();
    before.setStart(text, 0);
    before.setEnd(node, offset);
    return Array.from(before.toString()).length;
  };
  return {
    start: offsetOf(range.startContainer, range.startOffset, 0),
    end: offsetOf(range.endContainer, range.endOffset, charactersOf(item).length),
  };
}

// Returns the selection without the white space around it, or null if nothing remains.
function selectedMention(item) {
  let { start, end } = selectedOffsets(item) ?? { start: 0, end: 0 };
  const characters = charactersOf(item);
  while (start < end && !characters[start].trim()) start += 1;
  while (start < end && !characters[end - 1].trim()) end -= 1;
  return start < end ? { text: quote(item, { start, end }), start, end } : null;
}

function select(item, start, end = start) {
  const { text } = views.get(item);
  const pointAt = (offset) => {
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const characters = Array.from(walker.currentNode.data);
      if (offset <= characters.length) return [walker.currentNode, characters.slice(0, offset).join("").length];
      offset -= characters.length;
    }
    return [text, 0];
  };
  text.focus({ preventScroll: true });
  getSelection().setBaseAndExtent(...pointAt(start), ...pointAt(end));
}

// A drag need not be exact. The keyboard can still select part of a word.
function widenToWords(item) {
  const mention = selectedMention(item);
  if (!mention) return;
  const characters = charactersOf(item);
  const cutsWord = (offset) => isLetter(characters[offset - 1]) && isLetter(characters[offset]);
  let { start, end } = mention;
  while (cutsWord(start)) start -= 1;
  while (cutsWord(end)) end += 1;
  if (start !== mention.start || end !== mention.end) select(item, start, end);
}
