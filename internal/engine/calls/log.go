package calls

import (
	"bytes"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/ambient"
	"github.com/plumb-tf/plumb/internal/engine/budget"
)

// Log gathers the calls of one walk, and checks them. It is safe for concurrent use.
type Log struct {
	salt     []byte
	applying bool

	mu      sync.Mutex
	files   map[string]*read
	answers map[Digest]Answer
}

type read struct {
	File
	by []addr.Instance // those that make the call again only if they change
}

// NewLog returns an empty log.
func NewLog() *Log {
	return &Log{salt: []byte(rand.Text()), files: map[string]*read{}, answers: map[Digest]Answer{}}
}

// ForApply returns a log that holds calls to the record.
func (r Record) ForApply() *Log {
	l := NewLog()
	l.salt, l.applying = r.Salt, true
	for _, f := range r.Files {
		l.files[f.key()] = &read{File: f}
	}
	for _, a := range r.Answers {
		l.answers[a.Call] = a
	}
	return l
}

func (f File) key() string { return f.Function + "\x00" + strings.Join(f.Args, "\x00") }

// Record returns what a finished plan has called. written has the instances that the apply creates, updates or reads.
func (l *Log) Record(written func() map[addr.Instance]bool) Record {
	if len(l.files)+len(l.answers) == 0 {
		return Record{}
	}
	r, isWritten := Record{Salt: l.salt}, written()
	for _, key := range slices.Sorted(maps.Keys(l.files)) {
		f := l.files[key]
		f.Needed = f.Needed || slices.ContainsFunc(f.by, func(at addr.Instance) bool { return isWritten[at] })
		r.Files = append(r.Files, f.File)
	}
	r.Answers = slices.SortedFunc(maps.Values(l.answers), func(a, b Answer) int { return bytes.Compare(a.Call[:], b.Call[:]) })
	return r
}

var (
	errImpure = errors.New("a function must be pure, and this one gave another result for the same arguments earlier; use a data source for what may change")
	errFile   = errors.New("what it reads has changed since it was first called; plan again, and take a file that a resource writes from that resource's attributes")
)

// Answer notes a call of a provider's function. It returns a fatal error if an earlier call like it ended otherwise.
func (l *Log) Answer(name string, args []cty.Value, ephemeral bool, result cty.Value, failure error) error {
	call, knownCall := digest(l.salt, cty.TupleVal([]cty.Value{cty.StringVal(name), cty.TupleVal(args)}), nil)
	answer, knownAnswer := digest(l.salt, result, failure)
	if !knownCall || !knownAnswer {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	first, called := l.answers[call]
	switch {
	case !called || first.Result == answer:
		l.answers[call] = Answer{call, answer, ephemeral && (!called || first.Ephemeral)}
		return nil
	case failure != nil:
		return budget.EndWith(failure)
	}
	return budget.EndWith(errImpure)
}

// Reader is an evaluation that may read files.
type Reader struct {
	Log *Log
	// Instance is set for the arguments of a resource, which an apply evaluates only if the instance changes.
	Instance *addr.Instance
	// Tolerant says that what is read may change during the apply.
	Tolerant bool
}

var readerKey = ambient.NewKey[Reader]("reader")

// Attach makes the functions that are called in ctx report to the reader.
func (r Reader) Attach(ctx *hcl.EvalContext) { readerKey.Set(ctx, &r) }

// Read notes a call that was made in ctx. It returns a fatal error if the result was fixed, and has changed.
func Read(ctx *hcl.EvalContext, call File, result cty.Value, failure error) error {
	if r := readerKey.Get(ctx); r != nil {
		return r.read(call, result, failure)
	}
	return nil
}

func (r *Reader) read(call File, result cty.Value, failure error) error {
	l := r.Log
	call.Result, _ = digest(l.salt, result, failure)
	l.mu.Lock()
	defer l.mu.Unlock()
	first := l.files[call.key()]
	if first != nil && first.Fixed && first.Result != call.Result {
		return budget.EndWith(errFile)
	}
	if l.applying {
		return nil
	}
	if first == nil {
		first = &read{File: File{Function: call.Function, Args: call.Args, Sensitive: call.Sensitive, Ephemeral: call.Ephemeral}}
		l.files[call.key()] = first
	}
	first.Result = call.Result
	first.Fixed = first.Fixed || call.Fixed && !r.Tolerant && failure == nil
	first.Sensitive, first.Ephemeral = first.Sensitive || call.Sensitive, first.Ephemeral && call.Ephemeral
	if r.Instance == nil {
		first.Needed = true
	} else if !first.Needed {
		first.by = append(first.by, *r.Instance)
	}
	return nil
}
