package state

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/plumb-tf/plumb/internal/engine/addr"
	"github.com/plumb-tf/plumb/internal/engine/privatefile"
)

// A journal is a line with its format version, then lines of "CHECKSUM KIND JSON", then zeros that
// hold room for more. Each line is synced before the next is written, so only the last can be torn.
const (
	journalMagic   = "plumb journal "
	journalVersion = 2 // format 1 has no saved record, and its edits left the state file unmarked

	baseRecord     = "base"  // the lineage and serial that the edits start from
	editsRecord    = "edits" // operations that finished together
	snapshotRecord = "state" // a whole state: the one that edits follow, or one about to be written
	savedRecord    = "saved" // the state file has all of the above, and is about to lose its mark

	blankSum = "00000000 " // holds the place of a checksum

	minimumRoom = 128 << 10
	maximumRoom = 32 << 20
)

// journalPath returns where the journal of a state file is.
func journalPath(path string) string { return path + ".journal" }

type baseJSON struct {
	Lineage string `json:"lineage"`
	Serial  uint64 `json:"serial"`
}

type editJSON struct {
	Resource resourceJSON `json:"resource"` // with one instance
	Removed  bool         `json:"removed,omitzero"`
	Was      string       `json:"was,omitzero"` // the fingerprint of the object in the base
}

// fingerprint tells objects apart, whichever program wrote them down.
func fingerprint(o *Object) string {
	if o == nil {
		return ""
	}
	content := instanceJSON{Attributes: present(o.Attributes), FlatAttributes: o.FlatAttributes}
	data, _ := json.Marshal(&content, writing, jsontext.ReorderRawObjects(true))
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:12])
}

func encodeEdit(edit Edit, was *Object) ([]byte, error) {
	at, o := edit.Addr, cmp.Or(edit.Object, &Object{Provider: addr.ProviderConfig{Provider: addr.Builtin}})
	resource := encodeResource(at.AbsResource, o.Provider, o.ResourceExtra, []instanceJSON{encodeInstance(at, o)})
	if edit.Object == nil {
		resource.Provider = ""
	}
	return json.Marshal(&editJSON{resource, edit.Object == nil, fingerprint(was)}, writing)
}

// history is what a journal says.
type history struct {
	base     baseJSON
	edits    []Edit
	was      map[addr.Object]string
	snapshot []byte // the last one
	included int    // how many of the edits precede the snapshot
	unsaved  bool   // an edit follows the last saved record
	length   int64  // of the part that is whole
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(record []byte) []byte {
	return fmt.Appendf(nil, "%08x", crc32.Checksum(record, castagnoli))
}

func decodeJournal(data []byte) (*history, error) {
	h := &history{was: map[addr.Object]string{}}
	first, rest, whole := bytes.Cut(data, []byte("\n"))
	if begun := string(bytes.TrimRight(first, "\x000123456789")); !whole && strings.HasPrefix(journalMagic, begun) {
		return h, nil
	}
	text, ok := bytes.CutPrefix(bytes.TrimSpace(first), []byte(journalMagic))
	if version, err := strconv.Atoi(string(text)); !ok || err != nil {
		return nil, errors.New("it is not a journal of Plumb's. Move it away")
	} else if version < 1 || version > journalVersion {
		return nil, fmt.Errorf("it has format %d, and this Plumb reads format %d. Run the newer Plumb that wrote it", version, journalVersion)
	}
	h.length = int64(len(first) + 1)
	d, number, torn := newDecoder(), 1, 0
	for line := range bytes.Lines(rest) {
		number++
		sum, record, _ := bytes.Cut(bytes.TrimRight(line, "\r\n"), []byte(" "))
		if !bytes.HasSuffix(line, []byte("\n")) || !bytes.Equal(sum, checksum(record)) {
			torn = cmp.Or(torn, number)
			continue
		}
		if torn != 0 || h.add(d, record) != nil {
			return nil, fmt.Errorf("line %d is damaged. Delete that line to keep the other operations, and import any object that it names", cmp.Or(torn, number))
		}
		h.length += int64(len(line))
	}
	return h, nil
}

func (h *history) add(d decoder, record []byte) error {
	switch kind, payload, _ := bytes.Cut(record, []byte(" ")); string(kind) {
	case baseRecord:
		return json.Unmarshal(payload, &h.base)
	case snapshotRecord:
		h.snapshot, h.included = payload, len(h.edits)
		return nil
	case savedRecord:
		h.unsaved = false
		return nil
	case editsRecord:
		h.unsaved = true
		var entries []editJSON
		if err := json.Unmarshal(payload, &entries, reading); err != nil {
			return err
		}
		for _, entry := range entries {
			edit, err := d.edit(entry)
			if err != nil {
				return err
			}
			h.edits, h.was[edit.Addr] = append(h.edits, edit), entry.Was
		}
		return nil
	}
	return errors.New("unknown record")
}

func (d decoder) edit(entry editJSON) (Edit, error) {
	if len(entry.Resource.Instances) != 1 {
		return Edit{}, errors.New("an edit has one instance")
	}
	if entry.Removed {
		at, err := d.address(&entry.Resource, &entry.Resource.Instances[0])
		return Edit{Addr: at}, err
	}
	return d.object(&entry.Resource, &entry.Resource.Instances[0])
}

// journal appends to a journal file.
type journal struct {
	file    file
	end     int64 // of the records
	size    int64 // of the file, with the room
	longest int64 // of the edits records so far
}

// openJournal goes on after the first length bytes, or starts a journal if there are none.
func openJournal(open opener, path string, length int64, base baseJSON) (*journal, error) {
	f, err := open(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	j := &journal{file: f, end: length, size: length}
	if err = f.Truncate(length); err == nil && length == 0 {
		payload, _ := json.Marshal(base, writing)
		err = j.write(appendRecord(fmt.Appendf(nil, "%s%d\n", journalMagic, journalVersion), baseRecord, payload))
		privatefile.SyncName(path)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return j, nil
}

// appendRecord puts JSON on one line, which keeps its meaning: its strings hold no raw line break.
func appendRecord(to []byte, kind string, payload []byte) []byte {
	start := len(to)
	to = slices.Concat(to, []byte(blankSum+kind+" "), bytes.TrimSpace(payload), []byte("\n"))
	record := to[start+len(blankSum) : len(to)-1]
	joinLines(record)
	copy(to[start:], checksum(record))
	return to
}

func joinLines(text []byte) {
	for i, c := range text {
		if c == '\n' {
			text[i] = ' '
		}
	}
}

// appendSnapshot is append for a whole state. The line counts only once its checksum is written, which comes last.
func (j *journal) appendSnapshot(c content) error {
	if c.size <= mostBuffered {
		return j.append(snapshotRecord, c.start)
	}
	line, sum := io.NewOffsetWriter(j.file, j.end), crc32.New(castagnoli)
	record := io.MultiWriter(line, sum)
	_, sumErr := io.WriteString(line, blankSum)
	_, kindErr := io.WriteString(record, snapshotRecord+" ")
	err := c.inParts(func(part []byte) error {
		joinLines(part)
		_, err := record.Write(part)
		return err
	})
	_, spaceErr := io.WriteString(record, " ") // a reader would drop a carriage return at the end
	_, endErr := io.WriteString(line, "\n")
	if err := cmp.Or(sumErr, kindErr, err, spaceErr, endErr); err != nil {
		return err
	}
	if err := writeSynced(j.file, fmt.Appendf(nil, "%08x", sum.Sum32()), j.end); err != nil {
		return err
	}
	length, _ := line.Seek(0, io.SeekCurrent)
	j.end += length
	j.size = max(j.size, j.end)
	return nil
}

func (j *journal) append(kind string, payload []byte) error {
	if kind == editsRecord {
		j.longest = max(j.longest, int64(len(payload)))
	}
	return j.write(appendRecord(nil, kind, payload))
}

func (j *journal) write(line []byte) error {
	if err := writeSynced(j.file, line, j.end); err != nil {
		return err
	}
	j.end += int64(len(line))
	j.size = max(j.size, j.end)
	return nil
}

// reserve keeps room on the disk for the operations that will be under way when it fills.
func (j *journal) reserve() error {
	room := min(max(minimumRoom, 16*j.longest), maximumRoom)
	if j.size-j.end >= room {
		return nil
	}
	n, err := j.file.WriteAt(make([]byte, j.end+2*room-j.size), j.size)
	j.size += int64(n)
	return err
}
