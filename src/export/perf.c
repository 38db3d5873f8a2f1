/* Event lists from which perf builds the same perf_event_attrs. */
#include "export/export.h"

#include "core/resolve.h"

/* The letters that go out as they were typed. The others follow the attr. */
#define KEPT_LETTERS                                                                               \
    (BIT64(MOD_EXCLUDE_IDLE) | BIT64(MOD_SAMPLE_READ) | BIT64(MOD_WEAK) |                          \
     BIT64(MOD_RETIRE_LATENCY) | BIT64(MOD_BPF))

/* perf's names for its hardware events, by their config. */
static const char generic_names[][13] = { "cycles", "instructions" };

/* A member, with what its spelling depends on. */
struct spelling {
    const struct pfmx_pmu *pmu;
    const struct event *event;
    const struct pfmx_perf *perf;
    unsigned traits;    /* of its alias */
    const char *folder; /* NULL if a raw code finds the PMU, or it needs none */
    struct texts texts;
    uint64_t flags;  /* those of pfmx_wired_flags */
    bool unfiltered; /* its counter cannot leave out a level */
};

/* Beside other PMUs a unit keeps its own folder, lest its code go to a core. */
static bool takes_given_folder(const struct exporter *x, const struct spelling *s)
{
    return x->how->linux_name && !(s->traits & (ALIAS_SOFTWARE | ALIAS_TOOL)) &&
           !(s->flags & IS_GENERIC) && (!s->pmu->unit || x->request->part_count == 1);
}

static struct spelling spelling_of(const struct exporter *x, const struct pfmx_member *member)
{
    const struct pfmx_request *request = x->request;
    const struct event *event = event_of(&member->event);
    struct spelling s = { request->parts[member->part].pmu,
                          event,
                          &member->encoding.perf,
                          pfmx_aliases[event->alias].traits,
                          .folder = member->encoding.perf.folder,
                          .flags = pfmx_wired_flags(x, member) };
    const struct target target = { .pmu = s.pmu, .options = request->parts[member->part].options };

    s.unfiltered = s.flags & IS_UNFILTERED ||
                   (is_unfiltered(&target) && !(s.traits & (ALIAS_SOFTWARE | ALIAS_TOOL)));
    if (s.flags & IS_GENERIC)
        s.folder = NULL;
    if (takes_given_folder(x, &s))
        s.folder = x->how->linux_name;
    /* A parsed event has no room for the settings of perf record, so its text is read again. */
    if (request->text && member->typed.length) {
        struct event again;

        pfmx_parse_event(&(struct parser){ s.pmu, request->text + member->typed.offset,
                                           .event = &again, .texts = &s.texts });
    }
    s.texts.label = pfmx_label_of(x, member);
    return s;
}

/* Texts that perf cannot take */

static bool is_among(char c, const char *bytes)
{
    while (*bytes && *bytes != c)
        bytes++;
    return *bytes;
}

static bool has_only_words_and(struct span text, const char *others)
{
    for (size_t i = 0; i < text.length; i++)
        if (!is_word_byte(text.start[i]) && !is_among(text.start[i], others))
            return false;
    return true;
}

/* perf has no escapes. With any other byte it does not see the quotes, and reads on as a list. */
static bool is_quotable(struct span text)
{
    return has_only_words_and(text, "*?[]-,.:=") && !is_among(*text.start, "0123456789-,.:=");
}

/* What follows a setting's key and its =, with any quotes; empty if nothing does. */
static struct span value_of(struct span setting)
{
    const char *start = end_of(pfmx_hyphenated_at(setting.start));

    start += start < end_of(setting);
    return (struct span){ start, (size_t)(end_of(setting) - start) };
}

static bool is_safe_setting(struct span setting)
{
    struct span value = value_of(setting);

    return value.length && *value.start == '\''
               ? is_quotable((struct span){ value.start + 1, value.length - 2 })
               : has_only_words_and(value, "-.:");
}

static const char *why_texts_fail(const struct texts *texts)
{
    if (texts->label.length && !is_quotable(texts->label))
        return "perf takes only letters, digits and _*?[]-,.:= in a label, and no digit or -,.:= "
               "at its start";
    for (unsigned i = 0; i < texts->count; i++)
        if (!is_safe_setting(texts->settings[i]))
            return "a setting has a character that perf does not take in a term";
    return NULL;
}

/* Terms */

/* The terms of one event. What comes before the first is written only if there is one. */
struct terms {
    struct text *text;
    const char *before;
    const struct pfmx_pmu *pmu;
};

static void add_key(struct terms *terms, enum modifier modifier)
{
    pfmx_text_add(terms->text, terms->before);
    pfmx_text_add(terms->text,
                  pfmx_modifier_spelling(terms->pmu, modifier, pfmx_modifiers[modifier].term));
    pfmx_text_add(terms->text, "=");
    terms->before = ",";
}

static void add_hex(struct terms *terms, enum modifier modifier, uint64_t value)
{
    add_key(terms, modifier);
    pfmx_add_hex_after(terms->text, "", value);
}

/* These two add nothing for 0. */
static void add_any_hex(struct terms *terms, enum modifier modifier, uint64_t value)
{
    if (value)
        add_hex(terms, modifier, value);
}

static void add_any_decimal(struct terms *terms, enum modifier modifier, uint64_t value)
{
    if (!value)
        return;
    add_key(terms, modifier);
    pfmx_text_decimal(terms->text, value);
}

/*
 * A kernel that is older than the CPU drops the bits that it does not know, and perf checks only
 * named terms against the kernel's. Every x86 kernel knows the low half of the config.
 */
static void add_late_fields(struct terms *terms, const struct spelling *s)
{
    uint64_t config = s->perf->config, late = config & ~(uint64_t)UINT32_MAX;

    if (late & s->pmu->umask_bits)
        add_hex(terms, MOD_UMASK, extract(config, s->pmu->umask_bits));
    FOR_EACH_BIT(id, late ? s->pmu->modifiers : 0) {
        if (!(pfmx_modifiers[id].traits & MODIFIER_PART_OF_CODE) &&
            late & modifier_bits(s->pmu, id))
            add_any_decimal(terms, id, extract(config, modifier_bits(s->pmu, id)));
    }
}

/* For the same reason config1 goes by its terms, where it has any. */
static void add_config1(struct terms *terms, const struct spelling *s)
{
    uint64_t value = s->perf->config1, unnamed = value;
    const struct numbered_route *route = pfmx_find_numbered(s->pmu, s->perf->config);

    /* A typed 0 is a value, and an offcore event without one would not parse back. */
    if (route && route->term != MOD_COUNT && (value || s->event->given & EXTRA_MODIFIERS)) {
        bool fits_term = is_in_range(setting_of(s->pmu, route->term), value);

        add_hex(terms, fits_term ? route->term : MOD_CONFIG1, value);
        return;
    }
    FOR_EACH_BIT(id, value && s->folder ? s->pmu->modifiers : 0) {
        unnamed &= ~setting_of(s->pmu, id)->config1_bits;
    }
    add_any_hex(terms, MOD_CONFIG1, unnamed ? value : 0);
    FOR_EACH_BIT(id, value != unnamed ? s->pmu->modifiers : 0) {
        add_any_decimal(terms, id, extract(value, setting_of(s->pmu, id)->config1_bits));
    }
}

/* A sampler's settings go by name, so that perf stops on a kernel that would ignore one. */
static void add_sampler_fields(struct terms *terms, const struct spelling *s)
{
    FOR_EACH_BIT(id, s->pmu->modifiers & UNIT_FIELD_MODIFIERS) {
        add_any_decimal(terms, id, extract(s->perf->config, modifier_bits(s->pmu, id)));
    }
    add_any_decimal(terms, MOD_LATENCY, s->perf->config1);
}

/*
 * A box's settings go by number, since some of Linux's format files are wrong. A 0 that stands in
 * place of a default is spelt out, or the text would parse back to that default.
 */
static void add_box_fields(struct terms *terms, const struct spelling *s)
{
    const struct unit_row *unit = unit_of(s->pmu);
    bool filtered = false;

    add_hex(terms, MOD_CONFIG, s->perf->config);
    FOR_EACH_BIT(id, unit->defaults ? s->pmu->modifiers & UNIT_FIELD_MODIFIERS : 0) {
        const struct setting_row *field = setting_of(s->pmu, id);

        if (unit->defaults & field->bits && !(s->perf->config & field->bits)) {
            add_key(terms, id);
            pfmx_text_add(terms->text, "0");
        }
    }
    for (unsigned i = unit->filters; i < unit->filters + unit->filter_count; i++)
        filtered |= (s->perf->config & pfmx_filters[i].mask) == pfmx_filters[i].value;
    if (filtered)
        add_hex(terms, MOD_CONFIG1, s->perf->config1);
}

static void add_texts(struct terms *terms, const struct texts *texts)
{
    /* Unquoted, a label could be one of perf's keywords, which differ by version. */
    if (texts->label.length) {
        add_key(terms, MOD_LABEL);
        pfmx_text_add(terms->text, "'");
        pfmx_text_bytes(terms->text, texts->label.start, texts->label.length);
        pfmx_text_add(terms->text, "'");
    }
    for (const struct span *setting = texts->settings; setting < texts->settings + texts->count;
         setting++) {
        struct span value = value_of(*setting);

        pfmx_text_add(terms->text, terms->before);
        terms->before = ",";
        /* perf's keys are in lower case. */
        for (const char *c = setting->start; c < value.start; c++)
            text_char(terms->text, lower_case(*c));
        pfmx_text_bytes(terms->text, value.start, value.length);
    }
}

/* All but a core event's code. Returns whether the event has any term. */
static bool add_terms(struct text *text, const char *before, const struct spelling *s)
{
    struct terms terms = { text, before, s->pmu };

    if (s->pmu->unit) {
        (unit_of(s->pmu)->kind == PFMX_PMU_IBS ? add_sampler_fields : add_box_fields)(&terms, s);
    } else if (!(s->traits & (ALIAS_SOFTWARE | ALIAS_TOOL))) {
        add_late_fields(&terms, s);
        add_config1(&terms, s);
    }
    add_any_hex(&terms, MOD_CONFIG2, s->perf->config2);
    add_any_hex(&terms, MOD_CONFIG3, s->perf->config3);
    add_any_decimal(&terms, s->perf->freq ? MOD_FREQ : MOD_PERIOD, s->perf->sample_period);
    add_any_decimal(&terms, MOD_PERCORE, s->perf->percore);
    add_texts(&terms, &s->texts);
    return *terms.before == ',';
}

/* Events that perf cannot take */

/* Where a PMU has no one folder, an event's own says which cores count it. 0 for none. */
static unsigned typed_folder(const struct spelling *s)
{
    return s->pmu->folder || s->traits & (ALIAS_SOFTWARE | ALIAS_TOOL) ? 0 : s->event->folder;
}

static const char *why_member_fails(const struct exporter *x, const struct spelling *s)
{
    if (!s->pmu->config_bits && !s->pmu->unit)
        return "perf has no raw codes for the events of this PMU";
    if (s->traits & ALIAS_TOOL)
        return add_terms(&(struct text){ 0 }, "/", s)
                   ? "perf takes no label or other term on a tool event"
                   : NULL;
    if (s->flags & IS_WITHOUT_PERF)
        return "Linux has no driver for this PMU; use the format c";
    if (!s->perf->valid)
        return pfmx_fault_message(FAULT_NOT_FOR_LINUX);
    if (s->flags & IS_GENERIC && s->perf->config >= COUNT_OF(generic_names))
        return "pfmx does not know perf's name for this event";
    if (s->perf->refusal)
        return s->perf->refusal;
    if (s->perf->sample_period > INT64_MAX)
        return "Linux takes no period or frequency of 64 bits";
    if (x->how->linux_name && typed_folder(s) &&
        !pfmx_spells(word_at(x->how->linux_name), s->perf->folder))
        return "the event names one folder, and the export another";
    if (!s->folder && x->request->part_count > 1)
        return "a raw code would count on any type of core; name this one's folder of "
               "/sys/bus/event_source/devices";
    if (!s->folder && s->perf->config1 & setting_of(s->pmu, MOD_THRESHOLD_VALUE)->config1_bits)
        return "perf can check that the kernel has thresholds only by the PMU's folder; name it, "
               "as in armv8_pmuv3_0/.../";
    return why_texts_fail(&s->texts);
}

static enum pfmx_status check(const struct exporter *x)
{
    const struct pfmx_member *first = NULL; /* of those that take the given folder */

    if (x->how->linux_name && !pfmx_is_identifier(x->how->linux_name))
        return pfmx_bad_setting(x,
                                "perf's name for a PMU has only letters, digits and underscores");
    for (size_t i = 0; i < x->request->part_count; i++) {
        const struct pfmx_options *options = x->request->parts[i].options;

        if (options && options->use)
            return pfmx_inexpressible(x, NULL, "perf's event list cannot set up the LBR or IBS");
        if (!options || options->rules != PFMX_RULES_LINUX)
            return pfmx_refuse_export(x, PFMX_E_OPTION, NULL, "perf needs Linux's rules");
    }
    FOR_EACH_MEMBER(member, x) {
        const struct spelling s = spelling_of(x, member);
        const char *why = why_member_fails(x, &s);

        if (why)
            return pfmx_inexpressible(x, member, why);
        if (!takes_given_folder(x, &s))
            continue;
        first = first ? first : member;
        if (member->part != first->part)
            return pfmx_bad_setting(x, "one folder is named, but the events count on several PMUs");
    }
    return PFMX_OK;
}

/* Events */

/* `I` means nothing to a tool event, and alone it would not parse back. */
static uint64_t kept_letters(const struct spelling *s)
{
    return s->event->set & KEPT_LETTERS & ~(s->traits & ALIAS_TOOL ? BIT64(MOD_EXCLUDE_IDLE) : 0);
}

/*
 * perf's defaults differ from ours: every level, and no guests once there is a `u` or a `p`. They
 * stand where the counter cannot tell those apart.
 */
static void add_letters(struct text *text, const struct spelling *s)
{
    const struct pfmx_perf *perf = s->perf;

    if (perf->valid) {
        bool knows_guests =
            !s->unfiltered && (takes_modifier(s->pmu, MOD_GUEST) || perf->exclude_guest);

        pfmx_text_add(text, s->unfiltered || perf->exclude_user ? "" : "u");
        pfmx_text_add(text, s->unfiltered || perf->exclude_kernel ? "" : "k");
        pfmx_text_add(text, s->unfiltered || perf->exclude_hv ? "" : "h");
        pfmx_text_bytes(text, "ppp", perf->precise_ip);
        pfmx_text_add(text, knows_guests && !perf->exclude_guest ? "G" : "");
        pfmx_text_add(text, knows_guests && !perf->exclude_host ? "H" : "");
        pfmx_text_add(text, perf->pinned ? "D" : "");
        pfmx_text_add(text, perf->exclusive ? "e" : "");
    }
    FOR_EACH_BIT(id, kept_letters(s)) {
        text_char(text, pfmx_modifiers[id].letter);
    }
}

/* perf gives a bare raw code to the PMU with the folder that any core of its kind may have. */
static bool is_bare(const struct exporter *x, const struct spelling *s)
{
    return !x->how->linux_name &&
           pfmx_spells(word_at(s->folder), pfmx_names + s->pmu->any_folder) &&
           !add_terms(&(struct text){ 0 }, "/", s);
}

/* With no number, perf opens every box. Linux refuses any level, so there are no letters. */
static void add_unit_event(struct text *text, const struct spelling *s,
                           const struct pfmx_encoding *encoding)
{
    pfmx_text_add(text, s->folder);
    if (encoding->has_box && unit_of(s->pmu)->boxes > 1) {
        pfmx_text_add(text, "_");
        pfmx_text_decimal(text, encoding->box);
    }
    pfmx_text_add(text, "/");
    add_terms(text, "", s);
    pfmx_text_add(text, "/");
}

static void add_event(struct exporter *x, const struct pfmx_member *member)
{
    const struct spelling s = spelling_of(x, member);
    struct text *text = &x->text;

    if (s.pmu->unit) {
        add_unit_event(text, &s, &member->encoding);
        return;
    }
    if (s.folder && !is_bare(x, &s)) {
        pfmx_text_add(text, s.folder);
        pfmx_add_hex_after(text, "/config=", s.perf->config);
        add_terms(text, ",", &s);
        pfmx_text_add(text, "/");
    } else {
        struct text letters = { 0 };

        add_letters(&letters, &s);
        if (s.flags & IS_GENERIC)
            pfmx_text_add(text, generic_names[s.perf->config]);
        else if (s.perf->valid)
            pfmx_text_raw_code(text, s.perf->config);
        else
            pfmx_text_add(text, pfmx_names + pfmx_aliases[s.event->alias].name);
        pfmx_text_add(text, add_terms(text, "/", &s) ? "/" : letters.length ? ":" : "");
    }
    add_letters(text, &s);
}

/* Those of some members that are tool events, or else the others. Returns whether there is any. */
static bool add_events(struct exporter *x, const struct pfmx_member *first,
                       const struct pfmx_member *end, bool tools, const char *opening)
{
    bool any = false;

    for (const struct pfmx_member *member = first; member < end; member++) {
        if (member->encoding.perf.valid == tools)
            continue;
        pfmx_text_add(&x->text, x->text.length ? "," : "");
        pfmx_text_add(&x->text, any ? "" : opening);
        add_event(x, member);
        any = true;
    }
    return any;
}

/* perf 6.1 would put the events of all boxes into one group, which the kernel refuses. */
static bool is_grouped(const struct exporter *x, const struct pfmx_member *member)
{
    const struct pfmx_pmu *pmu = x->request->parts[member->part].pmu;

    return member->group && (!pmu->unit || unit_of(pmu)->boxes == 1 || member->encoding.has_box);
}

enum pfmx_status pfmx_export_perf(struct exporter *x)
{
    const struct pfmx_member *next = x->request->members, *end = next + x->request->count;
    enum pfmx_status status = check(x);

    if (status)
        return status;
    while (next < end) {
        const struct pfmx_member *first = next++;
        bool grouped = is_grouped(x, first);

        while (pfmx_continues_group(x, next))
            next++;
        if (add_events(x, first, next, false, grouped ? "{" : "") && grouped)
            pfmx_text_add(&x->text, "}");
        /* Within a group perf 6.1 reads a tool event as 0, and behind one it counts nothing. */
        add_events(x, first, next, true, "");
    }
    return PFMX_OK;
}
