package learn

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumb-tf/plumb/internal/recording"
)

func TestScrubHidesSecretsInHeadersAndUndeclaredFields(t *testing.T) {
	exchange := recording.Exchange{Target: "/a", Header: map[string]string{"Link": "</a?key=hunter2>"}, Answer: []byte(`{"jwt":"hunter3"}`)}
	clean := scrub([]recording.Exchange{exchange}, nil, "marker", strings.NewReplacer("hunter2", "hidden").Replace)[0]
	if text := fmt.Sprint(clean.Header, string(clean.Answer)); strings.Contains(text, "hunter") {
		t.Error(text)
	}
}
