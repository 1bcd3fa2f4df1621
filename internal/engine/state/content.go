package state

import (
	"bufio"
	"cmp"
	"io"
	"slices"
)

// mostBuffered is how many bytes of a file are held in memory while it is written.
var mostBuffered = 1 << 20

// content is what a state file holds or is about to. That of a large state is encoded anew each time that
// it is written: several copies of it would be most of an apply's memory.
type content struct {
	size    int
	start   []byte // its first bytes: all, or more than a mark replaces
	writeTo func(io.Writer) error
}

func contentOf(data []byte) content {
	return content{len(data), data, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

// encodeContent returns the content for a state, which must not change afterwards.
func encodeContent(s *State) (content, error) {
	c := content{writeTo: func(w io.Writer) error { return encodeFile(w, s) }}
	err := c.writeTo(writerFunc(func(part []byte) error {
		c.size, c.start = c.size+len(part), append(c.start, part[:min(len(part), mostBuffered-len(c.start))]...)
		return nil
	}))
	if c.size == len(c.start) {
		c = contentOf(c.start)
	}
	return c, err
}

// inParts hands the content to write in parts of a bounded size, which write may change.
func (c content) inParts(write func(part []byte) error) error {
	room := min(c.size+1, mostBuffered)
	buffered := bufio.NewWriterSize(writerFunc(write), room)
	err := c.writeTo(writerFunc(func(data []byte) error {
		for part := range slices.Chunk(data, max(room/2, 1)) { // bufio would pass on a larger one uncopied
			if _, err := buffered.Write(part); err != nil {
				return err
			}
		}
		return nil
	}))
	return cmp.Or(err, buffered.Flush())
}

type writerFunc func([]byte) error

func (f writerFunc) Write(data []byte) (int, error) {
	if err := f(data); err != nil {
		return 0, err
	}
	return len(data), nil
}

// grow lengthens a file with blanks.
func grow(f file, from, to int64) error {
	filler := blanks(min(int(to-from), mostBuffered))
	for ; from < to; from += int64(len(filler)) {
		if _, err := f.WriteAt(filler[:min(int(to-from), len(filler))], from); err != nil {
			return err
		}
	}
	return nil
}
