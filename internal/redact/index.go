package redact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The shorter a secret is, the likelier a text has it by chance. To hide it there would ruin the
// text, and give the secret away. These are lengths in bytes.
const (
	shortestWord     = 3  // is hidden where it stands alone; a shorter one only between quotes, or as the whole text
	shortestAnywhere = 4  // is hidden inside a word too, unless it is an ordinary word or number itself
	shortestFolded   = 8  // is hidden whatever its case and spacing
	shortestFragment = 16 // is hidden as the start of a secret that was cut short

	// A longer secret is indexed as pieces of this length that overlap by half, which bounds the
	// work at each byte of a text.
	longestPiece = 2 * shortestFragment
)

// index is a trie of folded secrets.
type index struct {
	added map[string]bool
	short map[string]bool // the exact spellings of those under shortestFolded
	edges map[edge]int
	nodes []node
	// starts has the bytes that leave the root, which saves a look-up at most bytes of a text.
	starts [256]bool
}

type edge uint64

func edgeFrom(node int, b byte) edge { return edge(node)<<8 | edge(b) }

type node struct {
	whole    bool // a secret, or a piece of one, ends here
	fragment bool // enough of one has been seen to know it
}

func (x *index) isEmpty() bool { return len(x.edges) == 0 }

func (x *index) add(secret string) {
	if x.added == nil {
		x.added, x.short, x.edges, x.nodes = map[string]bool{}, map[string]bool{}, map[edge]int{}, []node{{}}
	}
	// Like a bool, these say one bit, and to hide each of them would tell which.
	if x.added[secret] || secret == "true" || secret == "false" {
		return
	}
	x.added[secret] = true
	for _, form := range forms(secret) {
		folded := fold(reading{text: form}).text
		if len(folded) < shortestFolded {
			trimmed := strings.TrimFunc(form, isSpacing)
			x.short[trimmed], x.short[asInQuery(trimmed)] = true, true
		}
		// Other URLs of the same server start alike.
		fragments := parseURL(form) == nil
		for start := 0; start+longestPiece < len(folded); start += longestPiece / 2 {
			x.insert(folded[start:start+longestPiece], fragments)
		}
		x.insert(folded[max(0, len(folded)-longestPiece):], fragments)
	}
}

func (x *index) insert(piece string, fragments bool) {
	if piece == "" {
		return
	}
	x.starts[piece[0]] = true
	at := 0
	for i := range len(piece) {
		next, found := x.edges[edgeFrom(at, piece[i])]
		if !found {
			next = len(x.nodes)
			x.nodes, x.edges[edgeFrom(at, piece[i])] = append(x.nodes, node{}), next
		}
		at = next
		if fragments && i+1 >= shortestFragment {
			x.nodes[at].fragment = true
		}
	}
	x.nodes[at].whole = true
}

// appendMatches appends the secrets in a reading, those that touch or overlap as one.
func (x *index) appendMatches(spans []span, read reading) []span {
	folded := fold(reading{text: read.text})
	var runs []span
	for start := range len(folded.text) {
		if !x.starts[folded.text[start]] {
			continue
		}
		var longest span
		for at, end := 0, start; end < len(folded.text); {
			at = x.edges[edgeFrom(at, folded.text[end])]
			if at == 0 {
				break
			}
			end++
			if s := folded.source(span{start, end}); x.matches(x.nodes[at], end-start, read.text, s) {
				longest = s
			}
		}
		switch last := len(runs) - 1; {
		case longest.end == 0:
		case last >= 0 && longest.start <= runs[last].end:
			runs[last].end = max(runs[last].end, longest.end)
		default:
			runs = append(runs, longest)
		}
	}
	for _, s := range runs {
		if s.end-s.start >= shortestCertain || !isPartOfWord(read.text, s) {
			spans = append(spans, read.source(s))
		}
	}
	return spans
}

// matches reports whether the part of a text that has led to a node, in length steps, is to be hidden.
func (x *index) matches(n node, length int, text string, s span) bool {
	switch size := s.end - s.start; {
	case !n.whole:
		next, _ := utf8.DecodeRuneInString(text[s.end:])
		return n.fragment && !isInWord(next) && !strings.ContainsRune("/-_", next)
	case length >= shortestFolded:
		return true
	case !x.short[text[s.start:s.end]]:
		return false
	case size >= shortestAnywhere:
		return true
	case size >= shortestWord:
		return standsAlone(text, s)
	}
	return s == span{0, len(text)} || s.start > 0 && s.end < len(text) && text[s.start-1] == text[s.end] && strings.ContainsRune("\"'`", rune(text[s.end]))
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func standsAlone(text string, s span) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:s.start])
	after, _ := utf8.DecodeRuneInString(text[s.end:])
	return !isInWord(before) && !isInWord(after)
}

// ordinaryWord is letters in the cases that prose and names have, which random passwords seldom keep to.
var ordinaryWord = regexp.MustCompile(`^\p{Lu}*\p{Ll}*\p{Lu}*$`)

// isPartOfWord is true for "admin" in "administrator", and for "5432" in "15432". It is false
// after a one-letter flag, as in "mysql -psecret".
func isPartOfWord(text string, s span) bool {
	before, size := utf8.DecodeLastRuneInString(text[:s.start])
	after, _ := utf8.DecodeRuneInString(text[s.end:])
	match := text[s.start:s.end]
	if strings.Trim(match, "0123456789") == "" {
		return unicode.IsDigit(before) || unicode.IsDigit(after)
	}
	afterFlag := strings.HasSuffix(text[:s.start-size], "-")
	return (unicode.IsLetter(before) && !afterFlag || unicode.IsLetter(after)) && ordinaryWord.MatchString(match)
}

func asInQuery(text string) string { return strings.ReplaceAll(text, " ", "+") }

// isSpacing is true for white space, for a URL's plus, and for the margin of a CLI's messages.
func isSpacing(r rune) bool { return unicode.IsSpace(r) || r == '+' || r == '│' }

// fold puts a text in lower case and drops its spacing, which undoes wrapping and indentation.
func fold(in reading) reading {
	out := newWriter(in)
	for i := 0; i < len(in.text); {
		r, size := utf8.DecodeRuneInString(in.text[i:])
		switch from := (span{i, i + size}); {
		case r == utf8.RuneError:
			out.write(in.text[i:i+size], from)
		case !isSpacing(r):
			out.write(string(unicode.ToLower(r)), from)
		}
		i += size
	}
	return out.reading()
}
