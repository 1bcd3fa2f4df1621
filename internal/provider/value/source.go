package value

import "io"

// source is a message being read. Unlike a strings.Reader, it hands out parts of it without copying them.
type source struct {
	text string
	at   int
}

func (s *source) left() int { return len(s.text) - s.at }

func (s *source) take(n int) (string, error) {
	if n < 0 || n > s.left() {
		return "", io.ErrUnexpectedEOF
	}
	s.at += n
	return s.text[s.at-n : s.at], nil
}

func (s *source) Read(into []byte) (int, error) {
	if s.left() == 0 {
		return 0, io.EOF
	}
	n := copy(into, s.text[s.at:])
	s.at += n
	return n, nil
}

func (s *source) ReadByte() (byte, error) {
	if s.left() == 0 {
		return 0, io.EOF
	}
	s.at++
	return s.text[s.at-1], nil
}

func (s *source) UnreadByte() error {
	s.at--
	return nil
}
