package fieldvalue

import "testing"

func TestFormatted(t *testing.T) {
	for _, c := range []struct {
		given       string
		same, other []string
	}{
		{"1250", []string{"1,250", "1.250", "1250.00", "$1,250.00", "1.250,00 €", "1\u202f250,00", "CHF 1’250.00", "Rs.1250", "+1250", "١٬٢٥٠", "12/50", "1250,-"},
			[]string{"12.50", "12,50", "$12.50", "125.0", ".1250", "-1250", "−1,250", "-$1,250", "(1,250.00)", "1250.00-", "125", "12500", ""}},
		{"1.25", []string{"1,25", "1.250", "$1.25"}, []string{"1,250", "125", "1.2", "12.5", "-1.25", "1:25"}},
		{"1,25", []string{"1.25", "1,250"}, []string{"125", "1.250"}},
		{"1,250", []string{"1250", "1,250.00", "1.250,00"}, []string{"12.50", "1.25", "1,25"}},
		{"1.250", []string{"1.25", "1.250 €", "1.250,00"}, []string{"1250", "1,250.00", "1,250"}},
		{"1.250,50", []string{"1250.5", "1,250.50"}, []string{"125050", "1.25"}},
		{"-12.50", []string{"-12.5", "(12.50)", "$-12.50", "CHF-12.50"}, []string{"12.50", "1250", "-1250"}},
		{".5", []string{"0.50", "0,5"}, []string{"5", "0.05"}},
		{"0", []string{"0.00", "-0"}, []string{"", "1"}},
		{"$1250", []string{"1,250.00", "$ 1,250"}, []string{"$12.50", "€1,250"}},
		{"1250 kg", []string{"1,250 KG"}, []string{"12.50 kg", "1250 g"}},
		{"1234567", []string{"12,34,567", "1.234.567", "123-4567"}, []string{"12,345.67"}},
		{"90071992547409931", []string{"90,071,992,547,409,931"}, []string{"90071992547409930", "900719925474099.31"}},
		{"5551234567", []string{"(555) 123-4567", "555.123.4567"}, []string{"(555) 123-456"}},
		{"4242424242424242", []string{"4242 4242 4242 4242"}, []string{"4242 4242 4242"}},
		{"12345", []string{"12345-", "12345-____"}, nil},
		{"01022031", []string{"01.02.2031", "01/02/2031"}, []string{"1022031"}},
		{"0102", []string{"01.02"}, []string{"102"}},
		{"050", nil, []string{"0.50"}},
		{"ab123", []string{"AB-123", "AB 123"}, []string{"AC-123"}},
		{"AB-123", []string{"AB123"}, nil},
		{"--", nil, []string{"", "-"}},
	} {
		for want, texts := range map[bool][]string{true: c.same, false: c.other} {
			for _, shown := range texts {
				if Formatted(shown, c.given) != want {
					t.Errorf("Formatted(%q, %q) = %t", shown, c.given, !want)
				}
			}
		}
	}
}

func TestLosses(t *testing.T) {
	for _, c := range []struct {
		shown, given                      string
		truncated, otherAmount, concealed bool
	}{
		{"4815", "481516", true, true, false},
		{"secret", "secret!!", true, false, false},
		{"word", "word ", false, false, false},
		{"1.5", "1.50", false, false, false},
		{"12.50", "1250", false, true, false},
		{"", "1250", true, false, false},
		{"Oslo 0150", "0150", false, false, false},
		{"••••", "1250", false, false, true},
		{"•••", "1250", false, false, false},
	} {
		got := [3]bool{Truncated(c.shown, c.given), OtherAmount(c.shown, c.given), Concealed(c.shown, c.given)}
		if want := [3]bool{c.truncated, c.otherAmount, c.concealed}; got != want {
			t.Errorf("%q for %q: truncated, other amount, concealed = %v, want %v", c.shown, c.given, got, want)
		}
	}
}

func FuzzFormatted(f *testing.F) {
	f.Add("-1,250.50", "$.5")
	f.Add("1.250", "١٢٥٠")
	f.Fuzz(func(t *testing.T, text, other string) {
		Formatted(text, other)
		if same, decided := compareAmounts(text, text); decided && !same {
			t.Errorf("%q is another amount than itself", text)
		}
	})
}
