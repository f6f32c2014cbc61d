<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented and model-written: no book, publisher or ISBN in this feed is real. -->
<ONIXMessage release="3.0" xmlns="http://ns.editeur.org/onix/3.0/reference">
  <Header>
    <Sender>
      <SenderName>Example Press</SenderName>
    </Sender>
    <SentDateTime>20260105</SentDateTime>
  </Header>
  <Product>
    <RecordReference>com.example.press.1</RecordReference>
    <NotificationType>03</NotificationType>
    <ProductIdentifier>
      <ProductIDType>15</ProductIDType>
      <IDValue>9789999990011</IDValue>
    </ProductIdentifier>
    <DescriptiveDetail>
      <ProductComposition>00</ProductComposition>
      <ProductForm>ED</ProductForm>
      <TitleDetail>
        <TitleType>01</TitleType>
        <TitleElement>
          <TitleElementLevel>01</TitleElementLevel>
          <TitleText>The Crater Path</TitleText>
          <Subtitle>A walker's guide to volcanoes</Subtitle>
        </TitleElement>
      </TitleDetail>
      <NoContributor/>
      <Language>
        <LanguageRole>01</LanguageRole>
        <LanguageCode>eng</LanguageCode>
      </Language>
      <Audience>
        <AudienceCodeType>01</AudienceCodeType>
        <AudienceCodeValue>01</AudienceCodeValue>
      </Audience>
    </DescriptiveDetail>
    <CollateralDetail>
      <TextContent>
        <TextType>03</TextType>
        <ContentAudience>00</ContentAudience>
        <Text>Twelve walks on volcanoes, with the geology of magma and lava explained along the way.</Text>
      </TextContent>
      <TextContent>
        <TextType>04</TextType>
        <ContentAudience>00</ContentAudience>
        <Text textformat="05">
          <ol>
            <li>How a volcano works</li>
            <li>Walking on old lava</li>
            <li>Ash, pumice and volcanic bombs</li>
            <li>Craters and calderas</li>
            <li>Signs of an eruption</li>
          </ol>
        </Text>
      </TextContent>
    </CollateralDetail>
    <PublishingDetail>
      <Publisher>
        <PublishingRole>01</PublishingRole>
        <PublisherName>Example Press</PublisherName>
      </Publisher>
    </PublishingDetail>
  </Product>
  <Product>
    <RecordReference>com.example.press.2</RecordReference>
    <NotificationType>03</NotificationType>
    <ProductIdentifier>
      <ProductIDType>15</ProductIDType>
      <IDValue>9789999990028</IDValue>
    </ProductIdentifier>
    <DescriptiveDetail>
      <ProductComposition>00</ProductComposition>
      <ProductForm>ED</ProductForm>
      <TitleDetail>
        <TitleType>01</TitleType>
        <TitleElement>
          <TitleElementLevel>01</TitleElementLevel>
          <TitleText>Through a Glass Clearly</TitleText>
        </TitleElement>
      </TitleDetail>
      <NoContributor/>
      <Language>
        <LanguageRole>01</LanguageRole>
        <LanguageCode>eng</LanguageCode>
      </Language>
      <Audience>
        <AudienceCodeType>01</AudienceCodeType>
        <AudienceCodeValue>01</AudienceCodeValue>
      </Audience>
    </DescriptiveDetail>
    <CollateralDetail>
      <TextContent>
        <TextType>03</TextType>
        <ContentAudience>00</ContentAudience>
        <Text>An introduction to optics and the physics of light, with simple experiments.</Text>
      </TextContent>
      <TextContent>
        <TextType>04</TextType>
        <ContentAudience>00</ContentAudience>
        <Text textformat="05">
          <ol>
            <li>Light and shadow</li>
            <li>Mirrors</li>
            <li>Refraction and lenses</li>
            <li>Microscopes and telescopes</li>
            <li>Lasers</li>
          </ol>
        </Text>
      </TextContent>
    </CollateralDetail>
    <PublishingDetail>
      <Publisher>
        <PublishingRole>01</PublishingRole>
        <PublisherName>Example Press</PublisherName>
      </Publisher>
    </PublishingDetail>
  </Product>
  <Product>
    <RecordReference>com.example.press.3</RecordReference>
    <NotificationType>03</NotificationType>
    <ProductIdentifier>
      <ProductIDType>15</ProductIDType>
      <IDValue>9789999990035</IDValue>
    </ProductIdentifier>
    <DescriptiveDetail>
      <ProductComposition>00</ProductComposition>
      <ProductForm>ED</ProductForm>
      <TitleDetail>
        <TitleType>01</TitleType>
        <TitleElement>
          <TitleElementLevel>01</TitleElementLevel>
          <TitleText>One Loaf a Week</TitleText>
        </TitleElement>
      </TitleDetail>
      <NoContributor/>
      <Language>
        <LanguageRole>01</LanguageRole>
        <LanguageCode>eng</LanguageCode>
      </Language>
      <Audience>
        <AudienceCodeType>01</AudienceCodeType>
        <AudienceCodeValue>01</AudienceCodeValue>
      </Audience>
    </DescriptiveDetail>
    <CollateralDetail>
      <TextContent>
        <TextType>03</TextType>
        <ContentAudience>00</ContentAudience>
        <Text>Fifty-two baking recipes for the home kitchen, from a first loaf of bread to a festive cake.</Text>
      </TextContent>
      <TextContent>
        <TextType>04</TextType>
        <ContentAudience>00</ContentAudience>
        <Text textformat="05">
          <ol>
            <li>Flour and yeast</li>
            <li>Mixing the dough</li>
            <li>Sourdough bread</li>
            <li>Baking in a hot oven</li>
            <li>Cakes and pastry</li>
          </ol>
        </Text>
      </TextContent>
    </CollateralDetail>
    <PublishingDetail>
      <Publisher>
        <PublishingRole>01</PublishingRole>
        <PublisherName>Example Press</PublisherName>
      </Publisher>
    </PublishingDetail>
  </Product>
  <Product>
    <RecordReference>com.example.press.4</RecordReference>
    <NotificationType>03</NotificationType>
    <ProductIdentifier>
      <ProductIDType>15</ProductIDType>
      <IDValue>9789999990042</IDValue>
    </ProductIdentifier>
    <DescriptiveDetail>
      <ProductComposition>00</ProductComposition>
      <ProductForm>ED</ProductForm>
      <TitleDetail>
        <TitleType>01</TitleType>
        <TitleElement>
          <TitleElementLevel>01</TitleElementLevel>
          <TitleText>Roads of the Legions</TitleText>
        </TitleElement>
      </TitleDetail>
      <NoContributor/>
      <Language>
        <LanguageRole>01</LanguageRole>
        <LanguageCode>eng</LanguageCode>
      </Language>
      <Audience>
        <AudienceCodeType>01</AudienceCodeType>
        <AudienceCodeValue>01</AudienceCodeValue>
      </Audience>
    </DescriptiveDetail>
    <CollateralDetail>
      <TextContent>
        <TextType>03</TextType>
        <ContentAudience>00</ContentAudience>
        <Text>A history of the roads that held the empire of ancient Rome together.</Text>
      </TextContent>
      <TextContent>
        <TextType>04</TextType>
        <ContentAudience>00</ContentAudience>
        <Text textformat="05">
          <ol>
            <li>Roman surveyors</li>
            <li>A legion on the march</li>
            <li>Bridges and aqueducts</li>
            <li>The emperor's post</li>
            <li>From the forum to the frontier</li>
          </ol>
        </Text>
      </TextContent>
    </CollateralDetail>
    <PublishingDetail>
      <Publisher>
        <PublishingRole>01</PublishingRole>
        <PublisherName>Example Press</PublisherName>
      </Publisher>
    </PublishingDetail>
  </Product>
  <Product>
    <RecordReference>com.example.press.5</RecordReference>
    <NotificationType>03</NotificationType>
    <ProductIdentifier>
      <ProductIDType>15</ProductIDType>
      <IDValue>9789999990059</IDValue>
    </ProductIdentifier>
    <DescriptiveDetail>
      <ProductComposition>00</ProductComposition>
      <ProductForm>ED</ProductForm>
      <TitleDetail>
        <TitleType>01</TitleType>
        <TitleElement>
          <TitleElementLevel>01</TitleElementLevel>
          <TitleText>The Lighthouse Alibi</TitleText>
          <Subtitle>A novel</Subtitle>
        </TitleElement>
      </TitleDetail>
      <NoContributor/>
      <Language>
        <LanguageRole>01</LanguageRole>
        <LanguageCode>eng</LanguageCode>
      </Language>
      <Audience>
        <AudienceCodeType>01</AudienceCodeType>
        <AudienceCodeValue>01</AudienceCodeValue>
      </Audience>
    </DescriptiveDetail>
    <CollateralDetail>
      <TextContent>
        <TextType>03</TextType>
        <ContentAudience>00</ContentAudience>
        <Text>A crime novel. The keeper is found murdered behind a locked door, and the detective inspector sent from the mainland has five suspects, no witness and one clue to the killer.</Text>
      </TextContent>
    </CollateralDetail>
    <PublishingDetail>
      <Publisher>
        <PublishingRole>01</PublishingRole>
        <PublisherName>Example Press</PublisherName>
      </Publisher>
    </PublishingDetail>
  </Product>
  <Product>
    <RecordReference>com.example.press.6</RecordReference>
    <NotificationType>03</NotificationType>
    <ProductIdentifier>
      <ProductIDType>15</ProductIDType>
      <IDValue>9789999990066</IDValue>
    </ProductIdentifier>
    <DescriptiveDetail>
      <ProductComposition>00</ProductComposition>
      <ProductForm>ED</ProductForm>
      <TitleDetail>
        <TitleType>01</TitleType>
        <TitleElement>
          <TitleElementLevel>01</TitleElementLevel>
          <TitleText>Little Bear and the Bedtime Dragon</TitleText>
        </TitleElement>
      </TitleDetail>
      <NoContributor/>
      <Language>
        <LanguageRole>01</LanguageRole>
        <LanguageCode>eng</LanguageCode>
      </Language>
      <Audience>
        <AudienceCodeType>01</AudienceCodeType>
        <AudienceCodeValue>02</AudienceCodeValue>
      </Audience>
      <AudienceRange>
        <AudienceRangeQualifier>17</AudienceRangeQualifier>
        <AudienceRangePrecision>03</AudienceRangePrecision>
        <AudienceRangeValue>3</AudienceRangeValue>
        <AudienceRangePrecision>04</AudienceRangePrecision>
        <AudienceRangeValue>6</AudienceRangeValue>
      </AudienceRange>
    </DescriptiveDetail>
    <CollateralDetail>
      <TextContent>
        <TextType>03</TextType>
        <ContentAudience>00</ContentAudience>
        <Text>A picture book story for young children. Little Bear and his friend Rabbit meet a dragon who is afraid of the dark, and set off on a bedtime adventure.</Text>
      </TextContent>
    </CollateralDetail>
    <PublishingDetail>
      <Publisher>
        <PublishingRole>01</PublishingRole>
        <PublisherName>Example Press</PublisherName>
      </Publisher>
    </PublishingDetail>
  </Product>
</ONIXMessage>
