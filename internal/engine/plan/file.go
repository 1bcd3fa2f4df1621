package plan

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/plumb-tf/plumb/internal/engine/privatefile"
	"github.com/plumb-tf/plumb/internal/engine/state"
)

// A saved plan is a line with its format version, then one gzipped MessagePack document.
const (
	fileMagic   = "plumb plan "
	fileVersion = 1

	// MaxFileSize is the size, packed or unpacked, past which a saved plan is refused.
	MaxFileSize = 1 << 30
)

// ErrNotPlan says that a file does not even start like a saved plan.
var ErrNotPlan = errors.New(`it is not a saved plan. Make one with "plumb plan -out=FILE"`)

// Saved is a plan with the configuration that it was made from.
type Saved struct {
	Plan  *Plan
	Files map[string][]byte // by their names in config.Config.Files
}

// WriteFile saves a plan, for its owner's eyes only.
func WriteFile(path string, saved Saved) error {
	data, err := Encode(saved)
	if err != nil {
		return err
	}
	return privatefile.Write(path, data)
}

// ReadFile opens a saved plan.
func ReadFile(path string) (Saved, error) {
	f, err := os.Open(path)
	if err != nil {
		return Saved{}, err
	}
	defer f.Close()
	saved, err := Decode(f)
	if err != nil {
		return Saved{}, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return saved, nil
}

// Encode returns the content of a saved plan's file.
func Encode(saved Saved) ([]byte, error) {
	document, err := encodeDocument(saved)
	if err != nil {
		return nil, err
	}
	var plain bytes.Buffer
	encoder := msgpack.NewEncoder(&plain)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	if plain.Len() > MaxFileSize {
		return nil, fmt.Errorf("the plan is larger than the limit of %d MiB. Split the configuration, or use -target", MaxFileSize>>20)
	}
	file := bytes.NewBuffer(fmt.Appendf(nil, "%s%d\n", fileMagic, fileVersion))
	packer, _ := gzip.NewWriterLevel(file, gzip.BestSpeed)
	_, err = plain.WriteTo(packer)
	err = errors.Join(err, packer.Close())
	return file.Bytes(), err
}

// Decode reads what [Encode] writes. An error quotes no value.
func Decode(r io.Reader) (saved Saved, err error) {
	start := make([]byte, 32)
	n, err := io.ReadFull(r, start)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return Saved{}, err
	}
	line, rest, _ := bytes.Cut(start[:n], []byte("\n"))
	if err := checkHeader(line); err != nil {
		return Saved{}, err
	}
	damaged := errors.New("it is damaged or cut short. Make the plan again, and copy it only as a binary file")
	// It is unpacked twice rather than held whole: first for its checksum, and then to be decoded.
	packed, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(rest), r), MaxFileSize))
	if err != nil {
		return Saved{}, damaged
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = io.Copy(io.Discard, io.LimitReader(unpacker, MaxFileSize))
	}
	if err != nil || unpacker.Reset(bytes.NewReader(packed)) != nil {
		return Saved{}, damaged
	}
	defer func() {
		if recover() != nil { // cty panics on some malformed values
			saved, err = Saved{}, damaged
		}
	}()
	var stored document
	if msgpack.NewDecoder(io.LimitReader(unpacker, MaxFileSize)).Decode(&stored) != nil {
		return Saved{}, damaged
	}
	if saved, err = decodeDocument(&stored); err != nil {
		return Saved{}, damaged
	}
	return saved, nil
}

func checkHeader(line []byte) error {
	if bytes.HasPrefix(line, []byte("PK\x03\x04")) {
		return errors.New(`it is a zip archive, as Terraform and OpenTofu save their plans, and only they can use those. Make Plumb's own with "plumb plan -out=FILE"`)
	}
	text, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte(fileMagic))
	version, err := strconv.Atoi(string(text))
	if !ok || err != nil {
		return ErrNotPlan
	}
	if version != fileVersion {
		return fmt.Errorf("it has format %d, and this Plumb reads format %d. Use the newer Plumb that wrote it, or make the plan again", version, fileVersion)
	}
	return nil
}

// Applicable refuses a saved plan that is incomplete, or was not made from this state of this workspace.
func (p *Plan) Applicable(workspace string, stored *state.State) hcl.Diagnostics {
	refuse := func(summary, format string, args ...any) hcl.Diagnostics {
		return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...)}}
	}
	switch {
	case p.Errored:
		return refuse("Cannot apply incomplete plan", "Planning ended in errors, so this plan can be shown but not applied. Fix them and plan again.")
	case p.Workspace != workspace:
		return refuse("Saved plan does not match the given state", "The plan was made in workspace %q, and %q is selected. Select the first, or plan again.", p.Workspace, workspace)
	case p.Prior.Lineage != "" && p.Prior.Lineage != stored.Lineage:
		return refuse("Saved plan does not match the given state", "The plan was made from a state of lineage %q, and this one has %q. Plan again.", p.Prior.Lineage, stored.Lineage)
	case p.Prior.Serial != stored.Serial || p.Prior.Lineage != stored.Lineage:
		return refuse("Saved plan is stale", "The state has changed since the plan was made: its serial was %d and is %d. Plan again.", p.Prior.Serial, stored.Serial)
	}
	return nil
}
