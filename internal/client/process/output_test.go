package process

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestOutputDoesNotDependOnChunks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.StringMatching(`[a-c ]{0,9}`)).Draw(t, "lines")
		want = append(want, "last")
		text := strings.Join(want, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending"))
		var got []string
		tail := Tail{Limit: 12}
		lines := Lines{Each: func(line []byte) {
			got = append(got, string(line))
			tail.Add(line)
		}}
		for chunk := range slices.Chunk([]byte(text), rapid.IntRange(1, 20).Draw(t, "size")) {
			_, _ = lines.Write(chunk)
		}
		lines.Flush()
		all := strings.Join(want, "\n") + "\n"
		if !slices.Equal(got, want) || tail.String() != all[max(0, len(all)-12):] {
			t.Fatalf("got %q, ending in %q", got, tail.String())
		}
	})
}

func TestLongLinesBreakBetweenCharacters(t *testing.T) {
	text := strings.Repeat("語", maxLine)
	var got []byte
	lines := Lines{Each: func(line []byte) {
		if got = append(got, line...); len(line) > maxLine || !utf8.Valid(line) {
			t.Errorf("a bad line of %d bytes", len(line))
		}
	}}
	_, _ = lines.Write([]byte(text + "\n"))
	if string(got) != text {
		t.Error("text was lost")
	}
}
