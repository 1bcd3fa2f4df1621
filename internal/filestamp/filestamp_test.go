package filestamp

import (
	"testing"
	"time"
)

func TestAStampSettlesAfterOneTick(t *testing.T) {
	fine, coarse := time.Unix(100, 123_456_789), time.Unix(100, 0)
	for _, c := range []struct {
		changed time.Time
		age     time.Duration
		want    bool
	}{
		{fine, time.Millisecond, false}, {fine, time.Second, true}, {fine, -time.Hour, false},
		{coarse, time.Second, false}, {coarse, 3 * time.Second, true},
		{time.Unix(0, 0), time.Hour, false},
	} {
		if got := (Stamp{Changed: c.changed.UnixNano()}).Settled(c.changed.Add(c.age)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
