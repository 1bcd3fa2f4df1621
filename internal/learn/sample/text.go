package sample

import (
	"crypto/ed25519"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"

	"github.com/plumb-tf/plumb/internal/check/live/naming"
	"github.com/plumb-tf/plumb/internal/check/phrases"
	"github.com/plumb-tf/plumb/internal/openapi/model"
)

const mark = naming.Placeholder

var (
	portName = regexp.MustCompile(`(?:^|_)ports?$`)
	// nameLike is an attribute whose value is its object's own name.
	nameLike = regexp.MustCompile(`(?:^|_)(?:\w*name|title|slug|login|path)$`)
	// address is a value that names a host. The document's examples of those may be real.
	address  = regexp.MustCompile(`://|@|\w\.[a-z]{2,}(?:[/:]|$)`)
	reserved = regexp.MustCompile(`example\.(?:com|org|net)`)
	sshKey   = regexp.MustCompile(`(?i)\bssh\b.*\bkey\b|public.key`)
	eitherOr = regexp.MustCompile(`[,:] (\w+),? or (\w+)(?:\.|$)`)
	aboutDNS = regexp.MustCompile(`(?i)\b(?:(?:dns|domain) name|fqdn|trailing dot)\b`)
	oneWord  = regexp.MustCompile(`^[\w.:/#+-]+$`)
)

// formats has two or more values of each form, so that an update can be tried. Hosts are under example.com,
// which is reserved. A pattern is tried on an attribute's format, and on its name with spaces between the words.
var formats = []struct {
	pattern *regexp.Regexp
	values  []string
}{
	{regexp.MustCompile(`\bpass(word|phrase)$`), []string{"Correct-Horse-7" + mark + "-Battery!", "Correct-Horse-8" + mark + "-Battery!"}},
	{regexp.MustCompile(`\be?mails?$`), []string{"NOUN" + mark + "@example.com", "other-NOUN" + mark + "@example.com"}},
	{regexp.MustCompile(`\b(ur[il]s?|website|homepage|endpoint|issuer|remote address)$`), []string{"https://example.com/NOUN" + mark, "https://example.com/other" + mark, "https://example.com", "https://www.example.com"}},
	{regexp.MustCompile(`\b(duration|ttl|period|interval|timeout)$`), []string{"1h", "2h", "48h", "72h"}},
	{regexp.MustCompile(`\b(date time|deadline|due on|at)$`), []string{"2040-01-02T03:04:05+01:00", "2041-02-03T04:05:06Z"}},
	{regexp.MustCompile(`\bdate$`), []string{"2040-01-02", "2041-02-03"}},
	{regexp.MustCompile(`\bcidrs?( list)?$`), []string{"198.51.100.0/24", "192.0.2.0/24", "203.0.113.0/24"}},
	{regexp.MustCompile(`\b(domains?|hostname|fqdn)$`), []string{"www" + mark + ".example.com", "api" + mark + ".example.com"}},
	{regexp.MustCompile(`\bcolou?r$`), []string{"#00AABB", "#CC00DD", "00aabb", "cc00dd"}},
	{regexp.MustCompile(`\b(content|media|mime) type$`), []string{"application/json", "json", "text/plain", "form"}},
	{regexp.MustCompile(`\b(byte|base64)$`), []string{"ZXhhbXBsZQ==", "b3RoZXI="}},
}

// algorithms are standard names, for a server that does not say which it takes.
var algorithms = []string{"hmac-sha256", "hmac-sha512", "sha256", "sha512", "RS256", "ES256"}

// publicKeys are random, and their private halves are kept nowhere, so an object that has one lets nobody in.
var publicKeys = sync.OnceValue(func() (keys []string) {
	for range 2 {
		public, _, _ := ed25519.GenerateKey(nil)
		key, _ := ssh.NewPublicKey(public)
		keys = append(keys, strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))))
	}
	return keys
})

func texts(r Request, t model.Type) []any {
	a := r.Attribute
	var stated, formatted []string
	for _, v := range documented(a, t) {
		if text := v.(string); !address.MatchString(text) || reserved.MatchString(text) || !strings.ContainsAny(text, ":@") && a.Type.Kind == model.List {
			stated = append(stated, text)
		}
	}
	words := strings.NewReplacer("_", " ", "-", " ")
	for _, format := range formats {
		if format.pattern.MatchString(words.Replace(t.Format)) || format.pattern.MatchString(words.Replace(a.Name)) {
			formatted = append(formatted, format.values...)
		}
	}
	if strings.HasSuffix(a.Name, "key") && sshKey.MatchString(a.Name+" "+a.Description+" "+r.Complaint) {
		formatted = append(formatted, publicKeys()...)
	}
	listed := slices.Concat(phrases.Choices(r.Complaint), phrases.Choices(a.Description))
	hinted := slices.Concat(mentioned(a.Description), phrases.Formats(a.Name), phrases.Formats(a.Description), phrases.Formats(r.Complaint))
	free := freeTexts(r)
	// A line that is a comment is valid in most languages that an API takes as text.
	comments := []string{"# example" + mark, "# other" + mark}

	// Where an object is a part of DNS, its name is a domain, which some servers want with its final dot.
	var domains []string
	if aboutDNS.MatchString(a.Description + " " + r.Complaint) {
		for _, dot := range []string{".", ""} {
			domains = append(domains, free[0]+".example.com"+dot, free[1]+".example.com"+dot)
		}
	}
	if strings.HasSuffix(a.Name, "algorithm") {
		hinted = append(hinted, algorithms...)
	}

	order := slices.Concat(formatted, listed, stated, domains, free[:3], hinted, free[3:], comments)
	switch {
	case a.InRoute:
		order = slices.Concat(slices.DeleteFunc(formatted, lacksMark), domains, free)
	case nameLike.MatchString(a.Name):
		order = slices.Concat(formatted, domains, free, stated)
	}
	values := make([]any, len(order))
	for i, text := range order {
		values[i] = strings.ReplaceAll(text, "NOUN", r.Noun)
	}
	return values
}

func lacksMark(text string) bool { return !naming.HasPlaceholder(text) }

// freeTexts returns words in the forms that names take. Their order is not the alphabet's, so that a server which sorts shows.
func freeTexts(r Request) []string {
	word := r.Noun
	if name := r.Attribute.Name; !nameLike.MatchString(name) || strings.Contains(name, "_") && !r.Attribute.InRoute {
		word = strings.ReplaceAll(name, "_", "-")
	}
	plain := strings.ReplaceAll(word, "-", "")
	return []string{
		"example-" + word + mark, "changed-" + word + mark, "other-" + word + mark,
		"example" + plain + mark, "changed" + plain + mark, strings.ToUpper("example_" + plain + mark), "ex" + mark, "ch" + mark,
	}
}

// mentioned returns the single words that a description quotes or gives as examples.
func mentioned(description string) []string {
	words := phrases.Quoted(description)
	for _, match := range phrases.Example.FindAllStringSubmatch(description, -1) {
		words = append(words, strings.TrimSuffix(match[1], "."))
	}
	for _, match := range eitherOr.FindAllStringSubmatch(description, -1) {
		words = append(words, match[1:]...)
	}
	return slices.DeleteFunc(words, func(word string) bool { return !oneWord.MatchString(word) || strings.Contains(word, "://") })
}

// marked returns the author's example, with the placeholder in it if it is the object's name.
func marked(r Request, example any) []any {
	text, isText := example.(string)
	switch {
	case isText && r.Attribute.InRoute && len(r.Attribute.Type.Enum) == 0:
		return []any{text + mark, text}
	case isText && slices.Contains([]string{"name", "title", "username"}, r.Attribute.Name):
		return []any{text + mark, text}
	}
	return []any{example}
}
