package mask

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/hashicorp/terraform-plugin-log/tfsdklog"
)

// Logs returns a context whose tflog lines, those of its subsystems too, hold none of the secrets.
//
// tflog's own masks see only the root logger's strings. So this one stands in the logger's output,
// where errors and structs have become text, and which subsystems inherit. tflog has no public way
// to wrap that output, so the logger in the context is replaced; see [tflogKeys].
func Logs(ctx context.Context, secrets []string) context.Context {
	track(ctx, secrets)
	keys := tflogKeys()
	logger, _ := ctx.Value(keys.logger).(hclog.Logger)
	options, _ := ctx.Value(keys.options).(*hclog.LoggerOptions)
	switch {
	case keys.logger != nil && logger == nil:
		return ctx
	case logger == nil || options == nil || options.Output == nil:
		return withOwnLogger(ctx, secrets, stderr)
	}
	masked := *options
	masked.Output = lineWriter{options.Output, New(secrets)}
	// A subsystem can have a level of its own, even if the root logger is off.
	ctx = context.WithValue(ctx, keys.options, &masked)
	if logger.GetLevel() == hclog.Off {
		return ctx
	}
	return context.WithValue(ctx, keys.logger, hclog.New(&masked))
}

// stderr is where Terraform reads a provider's log. go-plugin replaces os.Stderr when it starts to serve.
var stderr = os.Stderr

// withOwnLogger is for a provider that is built with a later tflog, which keeps its logger in another way.
// It uses only public functions, and masks as much, but its lines have no time and no caller. Under a
// test's sink, which tflog prefers to any output, tflog's own masks are all that there is.
func withOwnLogger(ctx context.Context, secrets []string, out io.Writer) context.Context {
	ctx = tflogtest.RootLogger(ctx, lineWriter{out, New(secrets)})
	return tflog.MaskLogStrings(ctx, slices.DeleteFunc(slices.Clone(secrets), func(secret string) bool { return secret == "" })...)
}

// keyFinder is a context that notes the keys under which a logger and its options are found.
type keyFinder struct {
	context.Context
	logger, options any
}

func (f *keyFinder) Value(key any) any {
	found := f.Context.Value(key)
	switch found.(type) {
	case hclog.Logger:
		f.logger = key
	case *hclog.LoggerOptions:
		f.options = key
	}
	return found
}

// tflogKeys watches tflog make a subsystem, since it exports neither its keys nor a way to set the output.
// That rests on no private name or type, only on the context holding an hclog logger and its options.
var tflogKeys = sync.OnceValue(func() *keyFinder {
	finder := &keyFinder{Context: tfsdklog.NewRootProviderLogger(context.Background())}
	tflog.NewSubsystem(finder, "probe")
	return finder
})

// lineWriter is given one whole line at a time, as hclog writes them.
type lineWriter struct {
	out  io.Writer
	mask Mask
}

func (w lineWriter) Write(line []byte) (int, error) {
	var entry map[string]any
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	if decoder.Decode(&entry) != nil {
		// The logs of terraform-plugin-testing are plain text.
		_, err := io.WriteString(w.out, w.mask.Replace(string(line)))
		return len(line), err
	}
	masked := make(map[string]any, len(entry))
	for key, field := range entry {
		switch key {
		case "@level", "@timestamp", "@module", "@caller": // Terraform parses these
			masked[key] = field
		case "@message":
			masked[key] = w.mask.inJSON(field)
		default:
			masked[w.mask.Replace(key)] = w.mask.inJSON(field)
		}
	}
	return len(line), json.NewEncoder(w.out).Encode(masked)
}

// inJSON masks each part on its own, so that the line stays JSON whatever the secret is.
func (m Mask) inJSON(v any) any {
	switch v := v.(type) {
	case string:
		return m.Replace(v)
	case json.Number:
		if masked := m.Replace(string(v)); masked != string(v) {
			return masked
		}
	case []any:
		for i, elem := range v {
			v[i] = m.inJSON(elem)
		}
	case map[string]any:
		masked := make(map[string]any, len(v))
		for key, elem := range v {
			masked[m.Replace(key)] = m.inJSON(elem)
		}
		return masked
	}
	return v
}
