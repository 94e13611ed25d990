package io.rolecall.cloud.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XmlReplyTest {
    @Test
    void eachInstanceLosesItsInterfacesAndDisksAndNothingElse() {
        String instance =
                "<item><blockDeviceMapping><item/></blockDeviceMapping><id/><networkInterfaceSet><item/></networkInterfaceSet><tagSet/></item>";

        assertThat(forTheSdk(instance.repeat(2))).isEqualTo("<item><id/><tagSet/></item>".repeat(2));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<value>&lt;networkInterfaceSet&gt;</value><value>&lt;/networkInterfaceSet&gt;</value>",
                "<value><![CDATA[<networkInterfaceSet>]]></value><value><![CDATA[</networkInterfaceSet>]]></value>",
                "<networkInterfaceSet/><tagSet/>",
                "<networkInterfaceSet><item>"
            })
    void aTagThatLooksLikeSuchAnElementOrAReplyThatIsCutShortIsLeftAsItIs(String xml) {
        assertThat(forTheSdk(xml)).isEqualTo(xml);
    }

    private static String forTheSdk(String reply) {
        return XmlReply.forTheSdk(reply.getBytes(UTF_8));
    }
}
