package io.rolecall.cli.facts;

import static java.util.stream.Collectors.toSet;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.providers.CloudProviders;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.json.Json;
import io.rolecall.net.Failures;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The facts of a fleet, as {@code facts --all -o json} saved them. */
public final class Snapshot implements RemoteFacts {
    private static final String PROVIDER_ID = "providerID";
    private static final String CREATED = "created";
    private static final String NAMES = "instanceNames";
    private static final String NETWORK = "network";
    private static final String TAGS_READ = "tagsRead";
    private static final String TAG_ORIGINS = "tagOrigins";
    private static final String UNFINDABLE = "unfindable";
    private static final String GROUP_TAGS_READ = "groupTagsRead";
    private static final String REMEDY = "; make one with: rolecall facts --all -o json";

    /** This leaves room in the heap for the Nodes and their plans. The two sizes after it are estimates. */
    private static final int MAX_MEBIBYTES = 200;

    private static final int BYTES_OF_AN_ENTRY = 2500;
    private static final int BYTES_OF_A_TAG = 130;

    /** {@code tagsRead} is there if the entry has only the tags that the rules read when the snapshot was taken. */
    private record Entry(
            Optional<String> providerId,
            Optional<Instant> created,
            Instance instance,
            Optional<Set<String>> tagsRead,
            Set<String> withheld,
            boolean unfindable) {}

    private final Map<String, Entry> entries = new HashMap<>();
    private final Path file;

    /** Empty if the facts are wanted as they were taken. */
    private final Optional<CloudSettings> settings;

    private CloudSettings takenWith = CloudSettings.DEFAULT;
    private final Function<Cloud, Predicate<String>> wanted;
    private final Map<Cloud, Predicate<String>> wantedOn = new EnumMap<>(Cloud.class);
    private boolean hasFacts;
    private long bytesKept;

    /** One Node's entry. */
    public static ObjectNode json(
            Query query, Lookup lookup, ShownFacts shown, Set<String> tagsRead, CloudSettings settings) {
        Instance instance = Instance.only(lookup.instances(query));
        ObjectNode entry = Json.object()
                .put("name", query.nodeName())
                .put(PROVIDER_ID, query.providerId())
                .put(CREATED, query.created().toString());
        new TreeSet<>(instance.names()).forEach(entry.putArray(NAMES)::add);
        if (!instance.network().isEmpty()) {
            entry.put(NETWORK, instance.network());
        }
        // The Node names no machine that could be looked up, so asking again would not help.
        if (lookup instanceof Lookup.Missing missing && !missing.mayAppear()) {
            entry.put(UNFINDABLE, true);
        }
        if (instance.onlyTagsThatAreRead()) {
            tagsRead.forEach(entry.putArray(TAGS_READ)::add);
        }
        tagOrigins(instance.facts(), settings).ifPresent(origins -> entry.put(TAG_ORIGINS, origins));
        entry.put(
                GROUP_TAGS_READ,
                settings.isOn(instance.facts().cloud().orElse(Cloud.NONE), CloudSettings.Tagging.GROUP_TAGS));
        return FactsJson.write(shown, entry);
    }

    /** What counts as a tag, on a cloud where the rules file chooses that from several things. */
    private static Optional<String> tagOrigins(Facts facts, CloudSettings settings) {
        return facts.cloud()
                .flatMap(cloud -> CloudProviders.tagOriginsOption(cloud).map(option -> settings.get(cloud, option)));
    }

    /**
     * Reads the file an entry at a time, so its size does not matter.
     *
     * @param settings those of the rules that are going to be planned
     * @param wanted accepts the names of the tags to keep, on each cloud
     */
    public Snapshot(Path file, CloudSettings settings, Function<Cloud, Predicate<String>> wanted) {
        this(file, Optional.of(settings), wanted);
    }

    /** For a reader that has no rules yet, and takes every tag but the secret ones. */
    public Snapshot(Path file) {
        this(file, Optional.empty(), cloud -> name -> !cloud.isSecretTag(name));
    }

    private Snapshot(Path file, Optional<CloudSettings> settings, Function<Cloud, Predicate<String>> wanted) {
        this.file = file;
        this.settings = settings;
        this.wanted = wanted;
        try (InputStream in = Files.newInputStream(file)) {
            if (!Json.readItems(in, "nodes", this::add)) {
                throw new UsageException(file + " is no snapshot of a fleet, since it has no list \"nodes\"" + REMEDY);
            }
        } catch (NoSuchFileException e) {
            throw new UsageException(file + " does not exist" + REMEDY);
        } catch (IOException e) {
            throw new UsageException(file + " cannot be read: " + Failures.describe(e) + REMEDY);
        }
        // The output of status and of plan has a list of named nodes too.
        if (!entries.isEmpty() && !hasFacts) {
            throw new UsageException(file + " is no snapshot of a fleet, since no entry has tags or metadata" + REMEDY);
        }
    }

    private void add(JsonNode node) {
        String name = Json.text(node, "name");
        if (name.isEmpty() || entries.containsKey(name)) {
            throw new UsageException(file + ": entry " + (entries.size() + 1)
                    + (name.isEmpty() ? " has no name" : " repeats the name " + Text.quote(name)) + REMEDY);
        }
        hasFacts |= node.has("tags") || node.has("metadata");
        try {
            Facts all =
                    settings.map(chosen -> asTheSettingsWouldRead(node, chosen)).orElseGet(() -> asTaken(node));
            Facts facts = all.keepingTags(wantedOn.computeIfAbsent(all.cloud().orElse(Cloud.NONE), wanted));
            countMemory(facts);
            entries.put(
                    name,
                    new Entry(
                            Optional.ofNullable(node.path(PROVIDER_ID).stringValue(null)),
                            Json.time(node, CREATED),
                            new Instance(
                                    facts, texts(node.path(NAMES)), Json.text(node, NETWORK), false, Optional.empty()),
                            Optional.ofNullable(node.get(TAGS_READ)).map(Snapshot::texts),
                            texts(node.path(FactsJson.WITHHELD)),
                            node.path(UNFINDABLE).booleanValue(false)));
        } catch (IllegalArgumentException e) {
            throw new UsageException(file + ": in the entry of " + Text.quote(name) + ", " + e.getMessage());
        }
    }

    private Facts asTaken(JsonNode entry) {
        Facts facts = FactsJson.read(entry, Optional.empty());
        String origins = Json.text(entry, TAG_ORIGINS);
        Cloud cloud = facts.cloud().orElse(Cloud.NONE);
        CloudProviders.tagOriginsOption(cloud)
                .filter(option -> !origins.isEmpty() && option.choices().containsAll(Text.pieces(origins, ",")))
                .ifPresent(option -> takenWith = takenWith.with(cloud, option, origins));
        return facts;
    }

    /** The settings with which rules would find the tags that a snapshot holds, if it was read as it was taken. */
    public CloudSettings takenWith() {
        return takenWith;
    }

    private void countMemory(Facts facts) {
        bytesKept += BYTES_OF_AN_ENTRY;
        Stream.of(facts.tags(), facts.groupTags())
                .flatMap(tags -> tags.known().stream())
                .forEach(tags -> tags.byName()
                        .forEach((name, value) -> bytesKept += BYTES_OF_A_TAG + name.length() + value.length()));
        if (bytesKept > MAX_MEBIBYTES * 1024L * 1024) {
            throw new UsageException(file + " is too large: its first " + entries.size()
                    + " entries, with the tags that the rules read, reach the limit of " + MAX_MEBIBYTES
                    + " MiB of memory; take a snapshot of fewer Nodes with facts -l");
        }
    }

    /** The snapshot may have been taken with other origins of tags, or with {@code groupTags} the other way. */
    private static Facts asTheSettingsWouldRead(JsonNode entry, CloudSettings settings) {
        Facts facts = FactsJson.read(entry, settings.cloud());
        String origins = Json.text(entry, TAG_ORIGINS);
        if (!origins.isEmpty() && !tagOrigins(facts, settings).equals(Optional.of(origins))) {
            facts = facts.withTags(Reading.failed(
                    Source.TAGS,
                    "the snapshot's tags are the machine's " + Text.bare(origins)
                            + "; take a new one with these rules"));
        }
        Cloud cloud = facts.cloud().orElse(Cloud.NONE);

        if (!settings.isOn(cloud, CloudSettings.Tagging.GROUP_TAGS)) {
            return facts.withGroupTags(Answer.noGroupTags(cloud).reading());
        }
        return wereGroupTagsOff(entry, cloud) && facts.groupTags().known().isPresent()
                ? facts.withGroupTags(Reading.failed(
                        Source.GROUP_TAGS, "the snapshot was taken without groupTags; take a new one with these rules"))
                : facts;
    }

    /** A snapshot from before there was a member for this tells it by one fixed value of {@code from}, which is part of that format. */
    private static boolean wereGroupTagsOff(JsonNode entry, Cloud cloud) {
        return entry.has(GROUP_TAGS_READ)
                ? !entry.path(GROUP_TAGS_READ).booleanValue(false)
                : entry.path("sources")
                        .findValuesAsString("from")
                        .contains("not read: " + cloud.id() + ".groupTags is false");
    }

    private static Set<String> texts(JsonNode list) {
        return list.valueStream().map(each -> each.stringValue("")).collect(toSet());
    }

    @Override
    public List<Lookup> read(List<Query> queries) {
        return queries.stream().map(this::lookup).toList();
    }

    private Lookup lookup(Query query) {
        Entry entry = entries.get(query.nodeName());
        if (entry == null) {
            return new Lookup.Missing("the Node is not in the snapshot; take a new one", true);
        }
        // Names are used again, and the new machine's tags may be quite different. Where the providerID names
        // no machine, as on k3s, only the Node's age tells.
        boolean sameMachine = entry.providerId()
                .filter(id -> Clouds.named(id).isPresent())
                .map(query.providerId()::equals)
                .orElseGet(() -> entry.created().map(query.created()::equals).orElse(true));
        if (!sameMachine) {
            return new Lookup.Missing("the Node was another machine when the snapshot was taken; take a new one", true);
        }
        if (entry.instance().facts().machine() instanceof Reading.Unknown<Machine> unknown) {
            return new Lookup.Missing(unknown.reason(), !entry.unfindable());
        }
        if (query.ownAccountOnly()
                && entry.instance()
                        .facts()
                        .cloud()
                        .filter(Cloud::bindsWithinOneAccount)
                        .isPresent()) {
            return new Lookup.Missing(
                    "a snapshot does not tell which account is this cluster's; name it in verify.instances.metadata",
                    true);
        }
        // A tag that was left out would pass for one that the machine does not have.
        if (entry.tagsRead()
                .filter(read -> !read.containsAll(query.tags().describe()))
                .isPresent()) {
            return new Lookup.Missing(
                    "the snapshot has only the tags that other rules read; take a new one with these rules", true);
        }
        Cloud cloud = entry.instance().facts().cloud().orElse(Cloud.NONE);
        Optional<String> withheld = entry.withheld().stream()
                .filter(query.tags().on(cloud))
                .sorted()
                .findFirst();
        if (withheld.isPresent()) {
            return new Lookup.Missing(
                    "the snapshot leaves out the tag " + Text.bare(withheld.get())
                            + ", which looks like a secret; take a new one with these rules",
                    true);
        }
        return new Lookup.Found(List.of(entry.instance()), Optional.empty());
    }
}
