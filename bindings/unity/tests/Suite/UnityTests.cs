using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Meshblade;
using Meshblade.Core;
using UnityEngine;
using UnityEngine.Rendering;
using static Program;

internal static class UnityTests
{
    internal static readonly Vector3 Right = new Vector3(1, 0, 0);

    internal static GameObject Cube(string name, float x, float y, float z)
    {
        var cube = GameObject.CreatePrimitive(PrimitiveType.Cube);
        (cube.name, cube.transform.position) = (name, new Vector3(x, y, z));
        return cube;
    }

    internal static GameObject AddCamera()
    {
        var camera = new GameObject("Camera").AddComponent<Camera>().gameObject;
        camera.transform.position = new Vector3(0, 0, -5);
        return camera;
    }

    internal static void Settle()
    {
        for (var frames = 0; frames < 2 || MeshbladeScene.Instance.IsCutting; frames++)
        {
            Check(frames < 20000, "the cut never ended");
            Engine.Frame();
            Thread.Sleep(1);
        }
    }

    internal static void Drag(float x0, float y0, float x1, float y1)
    {
        for (var step = 0; step <= 10; step++)
        {
            (Hand.Position, Hand.IsDown) = (new Vector2(x0 + (x1 - x0) * step / 10, y0 + (y1 - y0) * step / 10), true);
            Engine.Frame();
        }
        Hand.IsDown = false;
        Settle();
    }

    /// <summary>What an object draws, as the library sees it afresh, with its mass in the world.</summary>
    internal static (bool IsClosed, MassProperties Mass) Drawn(GameObject target)
    {
        var mesh = target.TryGetComponent(out SkinnedMeshRenderer skinned) ? skinned.sharedMesh : target.GetComponent<MeshFilter>().sharedMesh;
        using var read = NativeMesh.Build(mesh.vertexCount, new[] { VertexStream.Of(Channel.Position, mesh.vertices) }, Enumerable.Range(0, mesh.subMeshCount).SelectMany(mesh.GetTriangles).ToArray());
        return (read.Ref.IsClosed, read.Ref.Mass(target.transform.localToWorldMatrix.ToCore()));
    }

    internal static Renderer At(float x, float y) => Picker.Raycast(new Ray(new Vector3(x, y, -5), new Vector3(0, 0, 1)), out var hit) ? hit.renderer : null;

    public static void AClickFindsTheNearerMeshAndASwipeGivesTwoClosedPieces()
    {
        foreach (var isTouch in new[] { false, true })
        {
            Engine.Reset();
            var (view, far, near, cap) = (AddCamera(), Cube("far", 0, 1, 3), Cube("near", 0, 1, 0), new Material(null));
            var (clicks, pieces, skin) = (new List<PickHit>(), new List<GameObject>(), near.GetComponent<Renderer>().sharedMaterial);
            view.AddComponent<Picker>().onClick.AddListener(clicks.Add);
            view.AddComponent<SwipeSlicer>();
            near.AddComponent<Sliceable>().capMaterial = cap;
            near.GetComponent<Sliceable>().onSliced.AddListener(result => pieces.AddRange(result.Pieces));
            Hand.IsTouch = isTouch;
            Drag(410, 380, 412, 381);
            Check(clicks.Count == 1 && clicks[0].renderer.name == "near" && clicks[0].point.x > 0 && pieces.Count == 0);
            Near(clicks[0].point.z, -0.5);
            Drag(400, 550, 400, 250);
            Check(clicks.Count == 1 && pieces.Count == 2 && near == null && far != null, pieces.Count);
            foreach (var piece in pieces)
            {
                Check(Drawn(piece).IsClosed && piece.GetComponent<Renderer>().Materials.SequenceEqual(new[] { skin, cap }));
                Near(Drawn(piece).Mass.Volume, 0.5);
                Near(Math.Abs(piece.transform.position.x), 0.25);
            }
            Check(pieces.Contains(At(0.2f, 1).gameObject) && Engine.Log.Count == 0);
        }
    }

    public static void PiecesShareMassAndMotionAndKeepAttributesAndChildren()
    {
        var (bar, hat, outline) = (Cube("bar", 1, 0, 0), Cube("hat", 2.6f, 1, 0), new List<Vector3>());
        var (body, mesh) = (bar.AddComponent<Rigidbody>(), bar.GetComponent<MeshFilter>().sharedMesh);
        (bar.transform.localScale, bar.layer, bar.tag) = (new Vector3(4, 1, 1), 5, "Fruit");
        (body.mass, body.Motion, body.angularVelocity) = (8, new Vector3(0, 0, 1), new Vector3(0, 0, 2));
        mesh.SetUVs(2, Array.ConvertAll(mesh.vertices, vertex => new Vector4(0, 0, 7, vertex.x)), 0, 24);
        (mesh.colors, mesh.tangents) = (new Color[24], new Vector4[24]);
        hat.transform.SetParent(bar.transform, true);
        MeshbladeScene.Instance.onSliced.AddListener(result => outline.AddRange(result.OutlinePoints));
        Check(bar.Slice(new Plane(Right, Right * 9)).Length == 0 && bar.activeInHierarchy);
        var pieces = bar.Slice(new Plane(Right, Right * 2));
        Check(pieces.Length == 2 && hat.transform.parent == pieces[0].transform && outline.Count >= 4 && outline.All(point => point.x == 2));
        foreach (var (piece, mass, velocity) in new[] { (pieces[0], 2, new Vector3(0.5f, 3, 1)), (pieces[1], 6, new Vector3(-0.5f, -1, 1)) })
        {
            var (pieceBody, drawn, uvs) = (piece.GetComponent<Rigidbody>(), piece.GetComponent<MeshFilter>().sharedMesh, new List<Vector4>());
            Near(pieceBody.mass, mass);
            Near((pieceBody.Motion - velocity).sqrMagnitude, 0);
            Near(Math.Min(pieceBody.inertiaTensor.x, Math.Min(pieceBody.inertiaTensor.y, pieceBody.inertiaTensor.z)), mass / 6.0);
            Near(Drawn(piece).Mass.Center.X, piece.transform.position.x);
            drawn.GetUVs(2, uvs);
            Check(drawn.GetTriangles(0).All(at => uvs[at].z == 7) && drawn.colors.Length == drawn.vertexCount && drawn.tangents.Length == drawn.vertexCount);
            Check(piece.layer == 5 && piece.tag == "Fruit" && piece.GetComponent<MeshCollider>() is { convex: true, sharedMesh: { vertexCount: >= 8 and <= 129 } });
        }
        pieces[0].transform.position = new Vector3(0, 7, 0);
        Engine.Frame();
        Check(At(0.4f, 7).gameObject == pieces[0] && At(0.6f, 7) == null && bar == null && hat != null);
    }

    public static void AChildGoesWithTheSurfaceThatWhatItDrawsSitsOn()
    {
        // The cut meets the bar's top at x = 3, and its bottom at x = -3, so the pieces' boxes overlap.
        var (bar, hat, holder, badge) = (Cube("bar", 0, 0, 0), Cube("hat", 2, 0.6f, 0), new GameObject("holder"), Cube("badge", -2, -0.6f, 0));
        (bar.transform.localScale, holder.transform.position) = (new Vector3(8, 1, 1), new Vector3(-4, 1, 0));
        badge.transform.SetParent(holder.transform, true);
        foreach (var child in new[] { hat, holder }) child.transform.SetParent(bar.transform, true);
        var pieces = bar.Slice(new Plane(new Vector3(-1, 6, 0), default));
        Check(hat.transform.parent == pieces[0].transform && holder.transform.parent == pieces[1].transform);
    }

    public static void AStrokeThatComesBackIsNoClick()
    {
        var (cube, clicks) = (Cube("cube", 0, 0, 0), 0);
        AddCamera().AddComponent<Picker>().onClick.AddListener(_ => clicks++);
        foreach (var x in new[] { 400, 450, 400 })
        {
            (Hand.Position, Hand.IsDown) = (new Vector2(x, 300), true);
            Engine.Frame();
        }
        Hand.IsDown = false;
        Settle();
        Check(clicks == 0 && At(0, 0).gameObject == cube);
        Drag(400, 300, 400, 300);
        Check(clicks == 1);
    }

    public static void ALargePieceGetsWideIndices()
    {
        var big = Cube("big", 0, 0, 0);
        big.GetComponent<MeshFilter>().sharedMesh = Mesh.Box(128);
        var formats = big.Slice(new Plane(Right, Right * 0.45f)).Select(piece => piece.GetComponent<MeshFilter>().sharedMesh.indexFormat);
        Check(formats.SequenceEqual(new[] { IndexFormat.UInt16, IndexFormat.UInt32 }));
    }

    public static void AnUnreadableMeshGetsOneMessageWithItsNameAndTheSetting()
    {
        var statue = Cube("statue", 0, 0, 0);
        statue.GetComponent<MeshFilter>().sharedMesh.isReadable = false;
        Check(statue.Slice(new Plane(Right, default)).Length == 0);
        Settle();
        Check(Engine.Log.Count == 1 && Engine.Log[0].Contains("\"statue\"") && Engine.Log[0].Contains("Read/Write"), string.Join("\n", Engine.Log));
    }

    public static void PicksFollowScaleActivityMeshesAndDestruction()
    {
        var cube = Cube("cube", 0, 0, 0);
        var filter = cube.GetComponent<MeshFilter>();
        Picker.Add(cube.GetComponent<Renderer>());
        void Expect(Action change, bool isHit)
        {
            change();
            Engine.Frame();
            Check((At(0.3f, 0) != null) == isHit);
        }
        Expect(() => cube.transform.localScale = default, false);
        Expect(() => cube.transform.localScale = new Vector3(-1, 1, 1), true);
        Expect(() => cube.SetActive(false), false);
        Expect(() => cube.SetActive(true), true);
        filter.sharedMesh.vertices = Array.ConvertAll(filter.sharedMesh.vertices, vertex => vertex * 0.5f);
        Expect(() => MeshbladeScene.Instance.Refresh(filter.sharedMesh), false);
        Expect(() => filter.sharedMesh = Mesh.Box(2), true);
        Expect(() => UnityEngine.Object.Destroy(cube), false);
    }

    public static void ASkinnedMeshIsPickedAsPosedAndItsStumpGoesOnAnimating()
    {
        var (figure, bone, mesh) = (new GameObject("figure"), new GameObject("bone").transform, Mesh.Box(1));
        (mesh.boneWeights, mesh.bindposes) = (Enumerable.Repeat(new BoneWeight { weight0 = 1 }, 24).ToArray(), new[] { Matrix4x4.Translate(default) });
        mesh.AddBlendShapeFrame("lift", 100, Enumerable.Repeat(Vector3.up * 2, 24).ToArray(), null, null);
        var skinned = figure.AddComponent<SkinnedMeshRenderer>();
        (skinned.sharedMesh, skinned.bones, skinned.BlendWeight, bone.position) = (mesh, new[] { bone }, 50, Right * 3);
        var pieces = figure.Slice(new Plane(Right, Right * 3.25f));
        Check(pieces.Length == 2 && pieces[0] == figure && skinned.sharedMesh != mesh && skinned.sharedMesh.GetBlendShapeName(0) == "lift" && skinned.Materials.Length == 2);
        Near(Drawn(figure).Mass.Volume, 0.75);
        Near(Drawn(pieces[1]).Mass.Center.X + Drawn(pieces[1]).Mass.Center.Y, 4.375);
        (skinned.BlendWeight, bone.position) = (0, default);
        Engine.Frame();
        Check(At(0.2f, 0) == skinned && At(0.3f, 0) == null && At(3.4f, 1).gameObject == pieces[1]);
        Check(pieces[1].Slice(new Plane(Vector3.up, Vector3.up)).Length == 2 && figure.Slice(new Plane(Right, default)).Length == 2);
    }

    public static void ASwordCutsOnceAndADestroyedTargetLeavesNothing()
    {
        var (blade, cuts) = (new GameObject("sword").AddComponent<Blade>(), 0);
        (blade.hilt, blade.tip) = (new Vector3(0, 0, -1), new Vector3(0, 0, 1));
        Cube("near", 0, 0, 0).AddComponent<Sliceable>();
        var far = Cube("far", 0, 0, 4).AddComponent<Sliceable>();
        MeshbladeScene.Instance.onSliced.AddListener(_ => cuts++);
        for (var y = 2f; y > -2; y -= 0.2f)
        {
            blade.transform.position = new Vector3(0.1f, y, 0);
            // Physics moves it in only some frames.
            Engine.Frame();
            Engine.Frame();
        }
        Settle();
        MeshbladeScene.Instance.SliceLater(new Plane(new Vector3(0, 0, 1), new Vector3(0, 0, 4)).ToShape());
        UnityEngine.Object.Destroy(far.gameObject);
        Settle();
        Check(cuts == 1 && UnityEngine.Object.FindObjectsByType<Sliceable>(default).Length == 2, cuts);
    }

    public static void PiecesArePooledWithinTheBudget()
    {
        var (scene, made) = (MeshbladeScene.Instance, new List<int>());
        scene.maxPieces = 6;
        for (var round = 0; round < 40; round++)
        {
            Cube("cube", 0, 0, 0).AddComponent<Sliceable>();
            Engine.Frame();
            var before = Engine.Made;
            scene.SliceLater(new Plane(new Vector3((float)Math.Cos(round), (float)Math.Sin(round), 0.3f), default).ToShape());
            Settle();
            made.Add(Engine.Made - before);
            var pieces = UnityEngine.Object.FindObjectsByType<Sliceable>(default);
            Check(pieces.Length <= 6 && pieces.All(sliceable => Drawn(sliceable.gameObject).IsClosed) && Driver.Instance.Registry.ByObject.Count == pieces.Length);
        }
        Check(made[0] > 0 && made.Skip(20).Sum() == 0, string.Join(" ", made));
    }

    public static void ReleasingMemoryWaitsForCutsAndEmptiesThePool()
    {
        var scene = MeshbladeScene.Instance;
        var spare = Cube("first", 0, 5, 0).Slice(new Plane(Right, default));
        foreach (var piece in spare) piece.GetComponent<Sliceable>().Despawn();
        Engine.Frame();
        Check(spare.All(piece => piece != null));
        scene.ReleaseMemory();
        Settle();
        Check(spare.All(piece => piece == null));

        Cube("second", 0, 0, 0).AddComponent<Sliceable>();
        Engine.Frame();
        scene.SliceLater(new Plane(Right, default).ToShape());
        scene.ReleaseMemory();
        Settle();
        Check(At(0.2f, 0) != At(-0.2f, 0) && At(0.2f, 0).gameObject.Slice(new Plane(Vector3.up, default)).Length == 2);
    }

    public static void AListenerMayCutAgainDespawnOrThrow()
    {
        var (cube, depth) = (Cube("cube", 0, 0, 0), 0);
        cube.AddComponent<Sliceable>().onSliced.AddListener(result =>
        {
            if (depth++ > 0) throw new InvalidOperationException("a listener's fault");
            result.Pieces[0].Slice(new Plane(Vector3.up, default));
            result.Pieces[1].GetComponent<Sliceable>().Despawn();
        });
        cube.Slice(new Plane(Right, default));
        Engine.Frame();
        Check(At(0.2f, 0.2f) != At(0.2f, -0.2f) && At(-0.2f, 0) == null && Engine.Log.Single().Contains("a listener's fault"));
    }

    public static void WhatOutlivesASceneIsCutUnderTheNextOnesSettings()
    {
        var kept = Cube("kept", 0, 0, 0);
        kept.AddComponent<Sliceable>().pieceLifetime = 1;
        UnityEngine.Object.DontDestroyOnLoad(kept);
        new GameObject("first").AddComponent<MeshbladeScene>().maxVertices = 1;
        Settle();
        Engine.UnloadScene();
        new GameObject("second").AddComponent<MeshbladeScene>().maxPieces = 1;
        MeshbladeScene.Instance.SliceLater(new Plane(Right, Right * 0.25f).ToShape());
        Settle();
        Check(At(0, 0) != null && At(0.4f, 0) == null);
        for (var frame = 0; frame < 70; frame++) Engine.Frame();
        Check(At(0, 0) == null);
    }

    public static void WhatIsDeactivatedDuringACutIsLeftWhole()
    {
        var cube = Cube("cube", 0, 0, 0).AddComponent<Sliceable>();
        MeshbladeScene.Instance.SliceLater(new Plane(Right, default).ToShape());
        while (!cube.IsStarted || !Driver.Instance.IsStarted) Engine.Frame();
        cube.gameObject.SetActive(false);
        Settle();
        cube.gameObject.SetActive(true);
        Settle();
        Check(At(0.2f, 0).name == "cube" && !At(0.2f, 0).GetComponent<Sliceable>().IsPiece);
    }

    public static void ACopyOfAPieceHasItsOwnMeshesAndAChangedPieceIsNotReused()
    {
        var (piece, copy) = (Cube("cube", 0, 0, 0).Slice(new Plane(Right, default))[0], Cube("copy", 0, 5, 0));
        // What Instantiate does: it copies serialised fields, and then sends Awake.
        copy.GetComponent<MeshFilter>().sharedMesh = piece.GetComponent<MeshFilter>().sharedMesh;
        copy.AddComponent<MeshCollider>().sharedMesh = piece.GetComponent<MeshCollider>().sharedMesh;
        copy.AddComponent<Sliceable>().ownsMeshes = true;
        Engine.Send(copy.GetComponent<Sliceable>(), "Awake");
        piece.AddComponent<Camera>();
        piece.GetComponent<Sliceable>().Despawn();
        Settle();
        Check(piece == null && At(0.2f, 5).gameObject == copy && copy.GetComponent<MeshCollider>().sharedMesh != null);
    }

    public static void TheReadmeRuns()
    {
        var (melon, fleshMaterial) = (Cube("melon", 0, 0, 0), new Material(null));
        AddCamera();
        Camera.main.gameObject.AddComponent<Picker>().onClick.AddListener(hit => Debug.Log(hit.renderer.name));
        Camera.main.gameObject.AddComponent<SwipeSlicer>();
        melon.AddComponent<Sliceable>().capMaterial = fleshMaterial;
        GameObject[] halves = melon.Slice(new Plane(Vector3.up, melon.transform.position), fleshMaterial);
        Drag(400, 320, 400, 320);
        Check(halves.Length == 2 && Engine.Log.Single() == "melon");
    }

    public static void TheSampleCanBeClickedAndSliced()
    {
        new GameObject("Playground").AddComponent<Meshblade.Samples.Playground>();
        Settle();
        Drag(400, 250, 400, 250);
        Drag(50, 260, 750, 250);
        Check(Engine.Log.Single().StartsWith("Cube") && UnityEngine.Object.FindObjectsByType<Sliceable>(default).Count(sliceable => sliceable.IsPiece) == 6);
    }
}
