
// A search is a list of terms, all of which must occur, in any case. A term is a word, or a phrase in double quotes.

const termsOf = search => [...(search ?? "").matchAll(/"([^"]*)"?|\S+/g)].map(([word, phrase]) => phrase ?? word).filter(Boolean);

// A pattern spares the conversion of every searched text to lower case.
const patternOf = term => new RegExp(term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");

// Returns a predicate that tests whether a text has all the terms of a search.
function textSearch(search) {
  const patterns = termsOf(search).map(patternOf);
  return text => patterns.every(pattern => pattern.test(text));
}

// Remembers the answers of a predicate on the integers below `size`.
function remembered(size, test) {
  const answers = new Uint8Array(size);
  return i => (answers[i] ||= test(i) ? 2 : 1) === 2;
}

// Remarks share their functions, files, topics and messages, so a term is looked for in each of those at most once.
class RemarkTerm {
  // `hasName(pattern, fn)` tests the names of the function with that index.
  constructor(term, catalog, hasName) {
    const inFiles = test => remembered(catalog.files.length + 1, file => file > 0 && test(catalog.files[file - 1].path));
    this.pattern = patternOf(term);
    this.inFunction = remembered(catalog.functions.length, fn => hasName(this.pattern, fn));
    this.inFile = inFiles(path => this.pattern.test(path));

    // A location is written as it is shown, as in "table.h:58" or "table.h:58:3".
    const [, ending, line, column] = /^([^:]+):(\d*)(?::(\d*))?:?$/.exec(term.toLowerCase()) ?? [];
    this.place = ending && {line: Number(line), column: Number(column), inFile: inFiles(path => path.toLowerCase().endsWith(ending))};

    // A term that is more than one word may span the pieces of a message.
    this.words = /^\w+$/.test(term) ? null : term.split(/\W+/).filter(Boolean).map(word => {
      const pattern = patternOf(word);
      return {pattern, inFunction: remembered(catalog.functions.length, fn => pattern.test(catalog.functions[fn].short))};
    });
  }

  // Returns a predicate on the messages of an excerpt. A message is put together only if its pieces have all the words.
  messageTest(excerpt) {
    const pieceTest = ({pattern, inFunction}) => {
      const inText = remembered(excerpt.texts.length, text => pattern.test(excerpt.texts[text]));
      return value => value & 1 ? inFunction(value >>> 1) : inText(value >>> 1);
    };
    const inPiece = pieceTest(this);
    const wordTests = this.words?.map(pieceTest);
    const wholeText = message => {
      let text = "";
      excerpt.somePiece(message, value => { text += value & 1 ? excerpt.catalog.functions[value >>> 1].short : excerpt.texts[value >>> 1]; });
      return text;
    };
    return remembered(excerpt.messages.end.length, message => excerpt.somePiece(message, inPiece) ||
        (wordTests?.every(test => excerpt.somePiece(message, test)) && this.pattern.test(wholeText(message))));
  }

  // Returns a predicate on the rows of an excerpt.
  rowTest(excerpt) {
    const {topic, fn, file, line, column, message} = excerpt.rows;
    const {inFile, inFunction, place} = this;
    const inTopic = excerpt.topics.map(({type, pass, name, change}) => this.pattern.test(`${type}\n${pass}/${name}\n${pass} / ${name}\n${change}`));
    const inMessage = this.messageTest(excerpt);
    const isAtPlace = row => place.inFile(file[row]) && (!place.line || place.line === line[row]) && (!place.column || place.column === column[row]);
    return row => inTopic[topic[row]] || inFile(file[row]) || (place && isAtPlace(row)) || inFunction(fn[row]) || inMessage(message[row]);
  }
}
