package redact

import (
	"hash/maphash"
	"iter"
	"slices"
)

// deepest is how many encodings may lie on one another. The framework's private state alone has
// three: JSON in base64 in JSON.
const deepest = 5

// span is a range of bytes.
type span struct{ start, end int }

// reading is what a text says once some encodings are undone.
type reading struct {
	text string
	// origins has, for each byte, where it was in the original. It is nil for the original itself.
	origins []span
}

// source returns the bytes of the original that a part of the reading came from.
func (r reading) source(s span) span {
	if r.origins == nil {
		return s
	}
	return span{r.origins[s.start].start, r.origins[s.end-1].end}
}

// writer makes one reading from another.
type writer struct {
	in      reading
	text    []byte
	origins []span
}

func newWriter(in reading) *writer {
	return &writer{in, make([]byte, 0, len(in.text)), make([]span, 0, len(in.text))}
}

func (w *writer) writeByte(b byte, from span) {
	w.text, w.origins = append(w.text, b), append(w.origins, w.in.source(from))
}

func (w *writer) write(text string, from span) {
	for i := range len(text) {
		w.writeByte(text[i], from)
	}
}

func (w *writer) reading() reading { return reading{string(w.text), w.origins} }

// A decoder undoes one encoding wherever a text may have it. It returns no text if there is no such place.
type decoder func(reading) reading

var decoders = slices.Concat(
	[]decoder{escapes(`\`, backslash), escapes("%", percent), escapes("&", entity), escapes(`$%'`, doubled), byteLists},
	base64Digits.decoders(), hexDigits.decoders(),
)

// readings yields a text, and each different one that decoding makes of it. No decoder makes a text
// much longer, so their total length is within a constant factor of the text's.
func readings(text string) iter.Seq[reading] {
	return func(yield func(reading) bool) {
		seed, depths := maphash.MakeSeed(), map[uint64]int{}
		var visit func(read reading, depth int) bool
		visit = func(read reading, depth int) bool {
			if read.text == "" {
				return true
			}
			key := maphash.String(seed, read.text)
			earlier, seen := depths[key]
			if seen && earlier <= depth {
				return true
			}
			depths[key] = depth
			if !seen && !yield(read) {
				return false
			}
			return depth == deepest || !slices.ContainsFunc(decoders, func(decode decoder) bool { return !visit(decode(read), depth+1) })
		}
		visit(reading{text: text}, 0)
	}
}
