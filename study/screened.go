package study

// This file is what package screen needs to prepare a study in its own way.

// Meeting reports which samples meet the conditions, as Selection.Where reads them.
func (s *Study) Meeting(conditions []Condition) ([]bool, error) { return s.meeting(conditions) }

// Excluding returns the study without the features for which drop is true, and records that with the text of a Step.
func (s *Study) Excluding(drop func(feature int) bool, text string) *Study {
	rest := s.KeepFeatures(func(i int) bool { return !drop(i) })
	return rest.recording(Step{Features: kept(s.counts.Features(), drop)}, "%s", text)
}
