package process

import (
	"slices"
	"testing"
)

func TestNamesIgnoreCaseOnlyOnWindows(t *testing.T) {
	environ := []string{`=C:=C:\`, "TF_LOG=info", "Tf_Log=Debug", "TF_LOG_PATH=a=b", "tf_cli_args_plan=-x", "TF"}
	for _, c := range []struct {
		names   Names
		level   string
		without []string
	}{
		{Names{}, "info", []string{`=C:=C:\`, "Tf_Log=Debug", "TF_LOG_PATH=a=b", "tf_cli_args_plan=-x", "TF"}},
		{Names{IgnoreCase: true}, "Debug", []string{`=C:=C:\`, "TF_LOG_PATH=a=b", "TF"}},
	} {
		if got := c.names.Without(environ, "TF_CLI_ARGS", "TF_LOG="); !slices.Equal(got, c.without) {
			t.Errorf("%+v: Without = %q, want %q", c.names, got, c.without)
		}
		for name, want := range map[string]string{"TF_LOG": c.level, "TF_LOG_PATH": "a=b", "TF": "", "TF_LO": ""} {
			if got := c.names.Getenv(environ, name); got != want {
				t.Errorf("%+v: %s = %q, want %q", c.names, name, got, want)
			}
		}
	}
}
