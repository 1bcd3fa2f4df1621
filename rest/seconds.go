package rest

import (
	"strconv"
	"strings"
	"time"
)

// Seconds is a canonical form for a length of time that the API takes as "1h" and returns as 3600.
// It makes "1h", "60m" and "3600" the same, and "1d" and "24h". Give it to Canonical.
func Seconds(text string) string {
	length, err := time.ParseDuration(text)
	if days, isDays := strings.CutSuffix(text, "d"); isDays {
		var count int64
		count, err = strconv.ParseInt(days, 10, 17) // no more fit in a Duration
		length = time.Duration(count) * 24 * time.Hour
	}
	if err != nil {
		return text
	}
	return strconv.FormatFloat(length.Seconds(), 'f', -1, 64)
}
