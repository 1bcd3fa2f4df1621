// Package filestamp tells whether a file has changed without reading it, as a provider can be over a gigabyte.
package filestamp

import "time"

// A Stamp identifies the contents of one file. It is comparable.
type Stamp struct {
	Device, Inode  uint64
	Size, Modified int64
	// Changed is the inode's change time, which no program can set back. It is zero where the system has none.
	Changed int64
}

// Settled reports whether any change after now is sure to give the file another stamp. A second change
// within the same tick of the file system's clock would not.
func (s Stamp) Settled(now time.Time) bool {
	changed, tick := time.Unix(0, s.Changed), 20*time.Millisecond
	if changed.Nanosecond()%int(10*time.Millisecond) == 0 { // the file system keeps only coarse times
		tick = 2 * time.Second
	}
	return s.Changed != 0 && now.Sub(changed) > tick
}
