package values

import (
	"regexp"
	"strings"
)

// formats holds well-formed strings, each under the words that call for it. Addresses and names
// are those reserved for documentation.
var formats = []struct {
	words   *regexp.Regexp
	samples []string
}{
	{word(`arns?`), []string{"arn:aws:iam::123456789012:role/example", "arn:aws:kms:us-east-1:123456789012:key/12345678-1234-4234-8234-123456789012", "arn:aws:s3:::example"}},
	{word(`account ids?|owner ids?|catalog id`), []string{"123456789012"}},
	{word(`json|(^|assume role |resource |access )policy$|document$`), []string{`{"a":"b"}`, `{"Version":"2012-10-17","Statement":[]}`, `[]`}},
	{word(`ipv6 cidr|cidr ipv6`), []string{"2001:db8::/56", "2001:db8::/64"}},
	{word(`cidrs?|netmask|ip ranges?`), []string{"192.0.2.0/24", "10.0.0.0/16", "2001:db8::/56", "169.254.10.0/30"}},
	{word(`multicast`), []string{"233.252.0.1"}},
	{word(`ipv6`), []string{"2001:db8::1"}},
	{word(`ips?|ipv4|ip address`), []string{"192.0.2.1", "192.0.2.2"}},
	{word(`mac address|mac`), []string{"00:00:5e:00:53:01"}},
	{word(`s3 ur[il]|s3 path`), []string{"s3://example/example"}},
	{word(`urls?|uris?|https?|issuer`), []string{"https://example.com/example", "http://example.com", "s3://example/example"}},
	{word(`e ?mails?`), []string{"user@example.com"}},
	{word(`uuid|guid`), []string{"12345678-1234-4234-8234-123456789012"}},
	{word(`rfc ?3339|timestamp|iso ?8601|date|parsing time|(start|end|expiration) time`), []string{"2030-01-02T03:04:05Z", "2030-01-02", "03:00"}},
	{word(`hh ?:? ?mm|hh24|window`), []string{"03:00", "03:00-04:00", "sun:03:00-sun:04:00"}},
	{word(`durations?|timeouts?|ttl|interval|period|^(create|read|update|delete)$`), []string{"60s", "1h", "PT1H", "P1D", "60"}},
	{word(`cron|schedule`), []string{"0 3 * * *", "cron(0 3 * * ? *)", "rate(1 day)"}},
	{word(`base ?64`), []string{"ZXhhbXBsZQ=="}},
	{word(`regions?`), []string{"us-east-1", "us-west-2"}},
	{word(`time ?zone`), []string{"UTC"}},
	{word(`domain|hostname|fqdn|dns`), []string{"example.com"}},
	{word(`semver|semantic version|version`), []string{"1.0.0", "1"}},
	{word(`permissions?|octal|file mode`), []string{"0644"}},
	{word(`hex|hexadecimal|sha ?256`), []string{strings.Repeat("ab", 32), "abcdef"}},
	{word(`yaml`), []string{"a: b"}},
	{word(`phone`), []string{"+12025550100"}},
	{word(`absolute|slash`), []string{"/example", "/example/"}},
	{word(`integer|int|number|numeric|float|quantity|quantities|digits|ports?`), []string{"1", "100"}},
	{word(`boolean|bool`), []string{"true", "false"}},
	{word(`upper ?case`), []string{"EXAMPLE"}},
}

func word(pattern string) *regexp.Regexp { return regexp.MustCompile(`\b(?:` + pattern + `)\b`) }

var wordBreaks = strings.NewReplacer("_", " ", "-", " ")

// Formats returns well-formed strings for each format that a name or a text mentions.
func Formats(text string) []string {
	text = wordBreaks.Replace(strings.ToLower(text))
	var samples []string
	for _, format := range formats {
		if format.words.MatchString(text) {
			samples = append(samples, format.samples...)
		}
	}
	return samples
}

// AllFormats returns a well-formed string or more of every format.
func AllFormats() []string {
	var samples []string
	for _, format := range formats {
		samples = append(samples, format.samples...)
	}
	return samples
}
