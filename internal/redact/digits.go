package redact

import (
	"strconv"
	"strings"
)

// digits is an encoding in which each character stands for some bits.
type digits struct {
	bits   int
	values [256]int8 // -1 for what is no digit
	// gaps may interrupt a run of digits. Indentation may follow one.
	gaps string
}

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

var (
	base64Digits = newDigits(6, "\r\n", letters+"0123456789+/", letters+"0123456789-_")
	hexDigits    = newDigits(4, "\r\n +:", "0123456789abcdef", "0123456789ABCDEF")
)

func newDigits(bits int, gaps string, alphabets ...string) *digits {
	d := &digits{bits: bits, gaps: gaps}
	for b := range d.values {
		d.values[b] = -1
		for _, alphabet := range alphabets {
			d.values[b] = max(d.values[b], int8(strings.IndexByte(alphabet, byte(b))))
		}
	}
	return d
}

// decoders returns one for each digit of a group, as what precedes an encoded text may look like digits too.
func (d *digits) decoders() (all []decoder) {
	for skip := 0; skip == 0 || skip*d.bits%8 != 0; skip++ {
		all = append(all, func(in reading) reading { return d.decode(in, skip) })
	}
	return all
}

func (d *digits) decode(in reading, skip int) reading {
	out := &writer{in: in}
	for start := 0; start < len(in.text); {
		end, count := d.run(in.text, start)
		if (count-skip)*d.bits >= shortestAnywhere*8 {
			d.decodeRun(out, span{start, end}, skip)
		}
		start = end + 1
	}
	return out.reading()
}

// run returns the end and the number of the digits from start on.
func (d *digits) run(text string, start int) (end, count int) {
	inGap := false
	for end = start; end < len(text); end++ {
		switch b := text[end]; {
		case d.values[b] >= 0:
			count++
			inGap = false
		case strings.IndexByte(d.gaps, b) >= 0 || inGap && (b == ' ' || b == '\t'):
			inGap = true
		default:
			return end, count
		}
	}
	return end, count
}

func (d *digits) decodeRun(out *writer, run span, skip int) {
	text := out.in.text
	var held, count, first int // the bits that are in no byte yet, and where they start
	for i := run.start; i < run.end; i++ {
		value := d.values[text[i]]
		if value < 0 {
			continue
		}
		if skip > 0 {
			skip--
			continue
		}
		if count == 0 {
			first = i
		}
		held, count = held<<d.bits|int(value), count+d.bits
		if count >= 8 {
			end := i + 1
			for count > 8 && end < min(len(text), i+3) && text[end] == '=' { // padding
				end++
			}
			count -= 8
			out.writeByte(byte(held>>count), span{first, end})
			first = i
		}
	}
	out.endRun()
}

// endRun keeps a match from spanning two runs.
func (w *writer) endRun() {
	w.text, w.origins = append(w.text, 0), append(w.origins, w.origins[len(w.origins)-1])
}

// byteLists decodes bytes as programs print a slice of them: [104 105], [104, 105] or {0x68, 0x69}.
func byteLists(in reading) reading {
	out, runStart := &writer{in: in}, 0
	endRun := func() {
		if len(out.text)-runStart >= shortestAnywhere {
			out.endRun()
			runStart = len(out.text)
		}
		out.text, out.origins = out.text[:runStart], out.origins[:runStart]
	}
	for at := 0; at < len(in.text); {
		end := at + 1
		switch first := in.text[at]; {
		case '0' <= first && first <= '9':
			for end < len(in.text) && (hexDigits.values[in.text[end]] >= 0 || in.text[end] == 'x') {
				end++
			}
			if b, err := strconv.ParseUint(in.text[at:end], 0, 8); err == nil {
				out.writeByte(byte(b), span{at, end})
			} else {
				endRun()
			}
		case strings.IndexByte(",+ \t\r\n", first) < 0:
			endRun()
		}
		at = end
	}
	endRun()
	return out.reading()
}
