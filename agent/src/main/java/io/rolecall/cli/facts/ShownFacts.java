package io.rolecall.cli.facts;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Secrets;
import io.rolecall.core.plan.TagsRead;
import java.util.Set;

/**
 * A machine's facts as far as they may be printed or stored.
 *
 * @param withheld the names of the tags that have been left out, since they look like secrets and no rule reads them
 */
public record ShownFacts(Facts facts, Set<String> withheld) {
    public static ShownFacts of(Facts all, TagsRead read) {
        Set<String> withheld = Secrets.among(all, read.on(all.cloud().orElse(Cloud.NONE)));
        return new ShownFacts(all.keepingTags(name -> !withheld.contains(name)), withheld);
    }
}
