//! The Gregorian calendar, and the `%` codes that write and read its times. There are no time
//! zones: the local time is UTC, as in Colab.

use tpulab_python::{Res, Signal, exceptions::OVERFLOW_ERROR, not_emulated, str_repr, value_error};

pub(super) const SECOND: i64 = 1_000_000;
pub(super) const DAY: i64 = 86_400 * SECOND;
/// From 1 January of the year 1 to that of 1970.
const EPOCH_DAYS: i64 = 719_162;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Each field's name, code, digits, and least and greatest value.
pub(super) const FIELDS: [(&str, char, usize, i64, i64); 7] = [
    ("year", 'Y', 4, 1, 9999),
    ("month", 'm', 2, 1, 12),
    ("day", 'd', 2, 1, 31),
    ("hour", 'H', 2, 0, 23),
    ("minute", 'M', 2, 0, 59),
    ("second", 'S', 2, 0, 59),
    ("microsecond", 'f', 6, 0, 999_999),
];

/// Codes that stand for several others.
const SHORTHANDS: [(char, &str); 7] = [
    ('F', "%Y-%m-%d"),
    ('T', "%H:%M:%S"),
    ('X', "%H:%M:%S"),
    ('R', "%H:%M"),
    ('D', "%m/%d/%y"),
    ('x', "%m/%d/%y"),
    ('c', "%a %b %e %H:%M:%S %Y"),
];

/// Microseconds since 1970, within the years 1 to 9999.
#[derive(Clone, Copy)]
pub(crate) struct Moment(pub(super) i64);

fn days_before_year(year: i64) -> i64 {
    let past = year - 1;
    past * 365 + past / 4 - past / 100 + past / 400 - EPOCH_DAYS
}

fn month_lengths(year: i64) -> [i64; 12] {
    let february = days_before_year(year + 1) - days_before_year(year) - 337;
    [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

impl Moment {
    pub(super) fn new(micros: i64) -> Res<Moment> {
        let years = days_before_year(1)..days_before_year(10_000);
        match years.contains(&micros.div_euclid(DAY)) {
            true => Ok(Moment(micros)),
            false => Err(Signal::Error(&OVERFLOW_ERROR, "date value out of range".into())),
        }
    }

    pub(crate) fn from_seconds(seconds: f64) -> Res<Moment> {
        Moment::new((seconds * 1e6).round_ties_even() as i64)
    }

    pub(super) fn from_fields(fields: [i64; 7]) -> Res<Moment> {
        let [year, month, day, hour, minute, second, micros] = fields;
        for (value, (name, _, _, least, most)) in fields.into_iter().zip(FIELDS) {
            let most = if name == "day" { month_lengths(year)[month as usize - 1] } else { most };
            if !(least..=most).contains(&value) {
                return Err(value_error(match name {
                    "year" => format!("year {year} is out of range"),
                    "day" => "day is out of range for month".into(),
                    _ => format!("{name} must be in {least}..{most}"),
                }));
            }
        }
        let earlier: i64 = month_lengths(year).iter().take(month as usize - 1).sum();
        let days = days_before_year(year) + earlier + day - 1;
        Ok(Moment(days * DAY + (hour * 3600 + minute * 60 + second) * SECOND + micros))
    }

    pub(super) fn fields(self) -> [i64; 7] {
        let (days, micros) = (self.0.div_euclid(DAY), self.0.rem_euclid(DAY));
        let mut year = (days + EPOCH_DAYS) / 366 + 1;
        while days_before_year(year + 1) <= days {
            year += 1;
        }
        let (mut month, mut day) = (1, days - days_before_year(year) + 1);
        for length in month_lengths(year) {
            if day <= length {
                break;
            }
            (month, day) = (month + 1, day - length);
        }
        let seconds = micros / SECOND;
        [year, month, day, seconds / 3600, seconds / 60 % 60, seconds % 60, micros % SECOND]
    }

    /// Monday is 0.
    pub(super) fn weekday(self) -> i64 {
        (self.0.div_euclid(DAY) + 3).rem_euclid(7)
    }

    pub(super) fn day_of_year(self) -> i64 {
        self.0.div_euclid(DAY) - days_before_year(self.fields()[0]) + 1
    }

    pub(crate) fn format(self, layout: &str) -> Res<String> {
        let (fields, mut text, mut rest) = (self.fields(), String::new(), layout.chars());
        let [year, month, day, hour, ..] = fields;
        let (month, weekday) = (MONTHS[month as usize - 1], WEEKDAYS[self.weekday() as usize]);
        while let Some(character) = rest.next() {
            let Some(code) = (character == '%').then(|| rest.next()).flatten() else {
                text.push(character);
                continue;
            };
            text += &match code {
                '%' => "%".into(),
                'y' => format!("{:02}", year % 100),
                'e' => format!("{day:2}"),
                'I' => format!("{:02}", (hour + 11) % 12 + 1),
                'p' => if hour < 12 { "AM" } else { "PM" }.into(),
                'j' => format!("{:03}", self.day_of_year()),
                'w' => ((self.weekday() + 1) % 7).to_string(),
                'B' => month.into(),
                'b' => month[..3].into(),
                'A' => weekday.into(),
                'a' => weekday[..3].into(),
                _ if let Some(at) = FIELDS.iter().position(|field| field.1 == code) => {
                    format!("{:0width$}", fields[at], width = FIELDS[at].2)
                }
                _ => {
                    let long = SHORTHANDS.iter().find(|(short, _)| *short == code);
                    self.format(long.ok_or_else(|| lacking(code))?.1)?
                }
            };
        }
        Ok(text)
    }

    pub(super) fn parse(text: &str, layout: &str) -> Res<Moment> {
        let mismatch = || {
            let (text, layout) = (str_repr(text), str_repr(layout));
            value_error(format!("time data {text} does not match format {layout}"))
        };
        let (mut fields, mut rest, mut codes) = ([1900, 1, 1, 0, 0, 0, 0], text, layout.chars());
        while let Some(character) = codes.next() {
            let Some(code) = (character == '%').then(|| codes.next()).flatten() else {
                rest = rest.strip_prefix(character).ok_or_else(mismatch)?;
                rest = if character == ' ' { rest.trim_start() } else { rest };
                continue;
            };
            if matches!(code, 'b' | 'B') {
                let names = MONTHS.map(|name| if code == 'b' { &name[..3] } else { name });
                let starts = |name: &&str| {
                    rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
                };
                let at = names.iter().position(starts).ok_or_else(mismatch)?;
                (fields[1], rest) = (at as i64 + 1, &rest[names[at].len()..]);
                continue;
            }
            let at = FIELDS.iter().position(|field| field.1 == code);
            let at = at.or((code == 'y').then_some(0)).ok_or_else(|| lacking(code))?;
            let (_, _, width, least, most) =
                if code == 'y' { ("", code, 2, 0, 99) } else { FIELDS[at] };
            let digits = rest.bytes().take(width).take_while(u8::is_ascii_digit).count();
            let is_valid =
                |number: &i64| (least..=most).contains(number) && (at > 0 || digits == width);
            let number = rest[..digits].parse().ok().filter(is_valid).ok_or_else(mismatch)?;
            fields[at] = match code {
                'y' => number + if number < 69 { 2000 } else { 1900 },
                'f' => number * 10_i64.pow((width - digits) as u32),
                _ => number,
            };
            rest = &rest[digits..];
        }
        if !rest.is_empty() {
            return Err(value_error(format!("unconverted data remains: {rest}")));
        }
        Moment::from_fields(fields)
    }
}

fn lacking(code: char) -> Signal {
    not_emulated(format!("the time format `%{code}`"))
}
