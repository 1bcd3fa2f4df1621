package plan

import "github.com/plumb-tf/plumb/internal/engine/calls"

type storedCalls struct {
	Salt    []byte            `msgpack:"salt"`
	Files   []storedFileCall  `msgpack:"files"`
	Answers [][2]calls.Digest `msgpack:"answers"` // each call and its result
}

type storedFileCall struct {
	Function  string       `msgpack:"function"`
	Args      []string     `msgpack:"args"`
	Result    calls.Digest `msgpack:"result"`
	Needed    bool         `msgpack:"needed,omitempty"`
	Fixed     bool         `msgpack:"fixed,omitempty"`
	Sensitive bool         `msgpack:"sensitive,omitempty"`
}

// encodeCalls leaves out the calls with ephemeral arguments.
func encodeCalls(r calls.Record) *storedCalls {
	stored := &storedCalls{Salt: r.Salt}
	for _, f := range r.Files {
		if !f.Ephemeral {
			stored.Files = append(stored.Files, storedFileCall{f.Function, f.Args, f.Result, f.Needed, f.Fixed, f.Sensitive})
		}
	}
	for _, a := range r.Answers {
		if !a.Ephemeral {
			stored.Answers = append(stored.Answers, [2]calls.Digest{a.Call, a.Result})
		}
	}
	if len(stored.Files)+len(stored.Answers) == 0 {
		return nil
	}
	return stored
}

func decodeCalls(stored *storedCalls) calls.Record {
	if stored == nil {
		return calls.Record{}
	}
	return calls.Record{
		Salt: stored.Salt,
		Files: convert(stored.Files, func(f storedFileCall) calls.File {
			return calls.File{Function: f.Function, Args: f.Args, Result: f.Result, Needed: f.Needed, Fixed: f.Fixed, Sensitive: f.Sensitive}
		}),
		Answers: convert(stored.Answers, func(a [2]calls.Digest) calls.Answer { return calls.Answer{Call: a[0], Result: a[1]} }),
	}
}
